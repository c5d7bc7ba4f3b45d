package patch

import (
	"slices"
	"strconv"

	"github.com/resumegate/resumegate/gateway/document/pairing"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// maxInverse bounds the operations that undo the changes in one object or array.
// Past it, the whole of it is replaced.
const maxInverse = 200

// Invert returns the operations that undo a write. The write turned before into
// sent, and the upstream made stored of that. The operations apply to stored. They
// leave alone what the upstream changed by itself elsewhere, such as a time stamp.
func Invert(before, sent, stored, idKey string, pairs *rawjson.PairCache) []Operation {
	return inverter{idKey, pairs}.value(nil, before, sent, stored)
}

// InvertValues is Invert for edits that were stored as they were sent, with no pass
// over the document. It returns nil unless each replaces another string, number or
// literal, as most do.
func InvertValues(edits []Edit, idKey string) (operations []Operation) {
	for _, edit := range edits {
		path := edit.Place.IndexPath()
		if edit.Op != Replace || rawjson.IsContainer(edit.Old()) || rawjson.IsContainer(edit.Value) || edit.Place.Last().Token == idKey ||
			rawjson.Equal(edit.Old(), edit.Value) || slices.ContainsFunc(operations, func(op Operation) bool { return slices.Equal(op.Path, path) }) {
			return nil
		}
		operations = append(operations, Operation{Op: Replace, Path: path, Value: edit.Old()})
	}
	return operations
}

type inverter struct {
	idKey string
	pairs *rawjson.PairCache
}

func (v inverter) value(path rawjson.Pointer, before, sent, stored string) (operations []Operation) {
	switch {
	case before == sent || before == stored:
		return nil
	case before == "":
		return []Operation{{Op: Remove, Path: path}}
	case stored == "":
		return []Operation{{Op: Add, Path: path, Value: before}}
	case !rawjson.SameContainer(before, stored):
		if rawjson.Equal(before, stored) {
			return nil
		}
		return []Operation{{Op: Replace, Path: path, Value: before}}
	case rawjson.IsArray(before):
		operations = v.items(path, before, sent, stored)
	default:
		for _, pair := range v.pairs.Members(before, sent) {
			if pair.Old != pair.New && len(operations) <= maxInverse {
				operations = append(operations, v.value(path.Below(pair.Token), pair.Old, pair.New, storedMember(sent, stored, pair))...)
			}
		}
	}
	if len(operations) > maxInverse {
		return []Operation{{Op: Replace, Path: path, Value: before}}
	}
	return operations
}

// storedMember saves a pass over an object that was stored as it was sent.
func storedMember(sent, stored string, pair rawjson.Pair) string {
	if sent == stored {
		return pair.New
	}
	return rawjson.Get(stored, pair.Token)
}

// items undoes the changes inside items first, then removes those that are new,
// and then moves and adds items until the old order is back.
func (v inverter) items(path rawjson.Pointer, before, sent, stored string) (operations []Operation) {
	old, now := rawjson.Items(before, v.idKey), rawjson.Items(stored, v.idKey)
	sentValues := map[string]string{}
	sentItems := now
	if sent != stored {
		sentItems = rawjson.Items(sent, v.idKey)
	}
	for i, item := range sentItems {
		sentValues[item.Token(i)] = item.Value
	}
	at := func(index int) rawjson.Pointer { return path.Below(strconv.Itoa(index)) }
	order := OldIndices(old, now)
	for i, was := range order {
		if was >= 0 && len(operations) <= maxInverse {
			operations = append(operations, v.value(at(i), old[was].Value, sentValues[now[i].Token(i)], now[i].Value)...)
		}
	}
	for i := len(order) - 1; i >= 0 && len(operations) <= maxInverse; i-- {
		if order[i] < 0 {
			operations, order = append(operations, Operation{Op: Remove, Path: at(i)}), slices.Delete(order, i, i+1)
		}
	}
	stays := pairing.Unmoved(order)
	for i := 0; i < len(old) && len(operations) <= maxInverse; i++ {
		if stays[i] {
			continue
		}
		from := slices.Index(order, i)
		if from >= 0 {
			order = slices.Delete(order, from, from+1)
		}
		to := 0
		if i > 0 {
			to = slices.Index(order, i-1) + 1
		}
		if order = slices.Insert(order, to, i); from < 0 {
			operations = append(operations, Operation{Op: Add, Path: at(to), Value: old[i].Value})
		} else if from != to {
			operations = append(operations, Operation{Op: Move, From: at(from), Path: at(to)})
		}
	}
	return operations
}

// OldIndices returns, for each item of now, its index in old or -1. An item with
// no id that matches none counts as an edit of the unmatched one at its index.
func OldIndices(old, now []rawjson.Item) []int {
	unmatched := map[string][]int{}
	for i, identity := range rawjson.Identities(old) {
		unmatched[identity] = append(unmatched[identity], i)
	}
	order, taken := make([]int, len(now)), make([]bool, len(old))
	for i, identity := range rawjson.Identities(now) {
		if order[i] = -1; len(unmatched[identity]) > 0 {
			order[i], unmatched[identity] = unmatched[identity][0], unmatched[identity][1:]
			taken[order[i]] = true
		}
	}
	for i := range min(len(now), len(old)) {
		if order[i] < 0 && !taken[i] && now[i].ID == "" && old[i].ID == "" {
			order[i] = i
		}
	}
	return order
}
