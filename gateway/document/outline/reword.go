package outline

// Reworded applies to an older outline the value changes that lead from before to after. It
// changes a value only where older has that value as it is in before, so an unseen value stays
// unseen. before and after must have the same members and items, in the same order.
func Reworded(older, before, after Outline, keyChanges []KeyChange) Outline {
	switch {
	case before.Hash == after.Hash:
		return older
	case older.Same(before) || !after.Is(Kinds) && !older.Is(Partial) && older.Hash == before.Hash:
		return after.InPlaceOf(older)
	case !older.Is(after.Flags & Kinds):
		return older
	}
	children, found := Align(older, before, keyChanges)
	old, now, changed := before.Children(), after.Children(), false
	for i, at := range found {
		if at < 0 {
			continue
		}
		if child := Reworded(children[i], old[at], now[at], keyChanges); child.Hash != children[i].Hash {
			if old[at].Key != now[at].Key {
				child.Key = now[at].Key
			}
			children[i], changed = child, true
		}
	}
	if !changed {
		return older
	}
	return older.With(children)
}

// AppendKeyChanges appends the old and the new key of each item whose key differs between before and after.
func AppendKeyChanges(changes []KeyChange, before, after Outline) []KeyChange {
	if before.Hash == after.Hash {
		return changes
	}
	old := before.Children()
	for i, now := range after.Children() {
		if old[i].Key != now.Key {
			changes = append(changes, KeyChange{old[i].Key, now.Key})
		}
		changes = AppendKeyChanges(changes, old[i], now)
	}
	return changes
}
