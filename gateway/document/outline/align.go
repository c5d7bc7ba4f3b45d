package outline

// KeyChange is the old and the new key of an item with no id that was edited.
type KeyChange [2]uint32

// Align returns the children of an older outline, and where each is among those
// of a newer one, or -1. Children that share a key are matched in order, and only
// if there are as many of them as before. keyChanges are those made since older, oldest first.
func Align(older, newer Outline, keyChanges []KeyChange) (children []Outline, found []int) {
	if len(older.children) == 0 {
		return nil, nil
	}
	children = older.Children()
	found = make([]int, len(children))
	if (older.Is(Object) || older.Hash == newer.Hash) && newer.hasKeysOf(children) {
		for i := range found {
			found[i] = i
		}
		return children, found
	}
	present := newer.Children()
	count, at, used := map[uint32]int{}, map[uint32][]int{}, map[uint32]int{}
	for i, child := range present {
		at[child.Key] = append(at[child.Key], i)
	}
	for _, child := range children {
		count[child.Key]++
	}
	for i, child := range children {
		// An edited item is looked for under its new key first, since another item may have its old one by now.
		key, latest := child.Key, child.Key
		for _, change := range keyChanges {
			if from, to := change[0], change[1]; from == latest && count[to] == 0 {
				if latest = to; at[to] != nil {
					key = to
				}
			}
		}
		found[i] = -1
		if twins := at[key]; len(twins) == count[child.Key] && used[key] < len(twins) {
			// Two items that have the same id are told apart by their values.
			if twin := twins[used[key]]; len(twins) == 1 || !Differs(child, present[twin], keyChanges) {
				found[i] = twin
			}
		} else if count[child.Key] > 1 && len(children) == len(present) && !Differs(child, present[i], nil) && present[i].Key == child.Key {
			found[i] = i // One of several equal items was edited, and this one is in its place.
		}
		used[key]++
	}
	return children, found
}

// hasKeysOf reports whether the outline's children have just the keys of these, in their order.
func (o Outline) hasKeysOf(others []Outline) bool {
	for _, child := range o.all {
		if len(others) == 0 || child.Key != others[0].Key {
			return false
		}
		others = others[1:]
	}
	return len(others) == 0
}

// Differs reports whether any part that seen has is not as it is now.
func Differs(seen, now Outline, keyChanges []KeyChange) bool {
	if !seen.Is(Partial) {
		return seen.Hash != now.Hash
	}
	children, found := Align(seen, now, keyChanges)
	for i, child := range children {
		shown := !child.Is(Partial) || child.Is(Kinds)
		if shown && (found[i] < 0 || Differs(child, now.Child(found[i]), keyChanges)) {
			return true
		}
	}
	return false
}

// Since returns a smaller outline that has only the key and hash of each part
// that is as it was in older.
func (o Outline) Since(older Outline) Outline {
	if o.Hash == older.Hash || !o.Is(Kinds) {
		return Outline{Key: o.Key, Hash: o.Hash}
	}
	children, found := Align(o, older, nil)
	old := older.Children()
	for i, at := range found {
		if at >= 0 {
			children[i] = children[i].Since(old[at])
		}
	}
	return o.With(children)
}
