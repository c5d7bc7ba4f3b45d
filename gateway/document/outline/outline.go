// Package outline keeps the shape of a JSON value, with a keyed hash in place of
// each name and value. An outline tells whether a value has changed and where an
// item has moved, and holds no text.
package outline

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// Flags say what kind of value an outline is of, and how much is known about it.
type Flags byte

const (
	// Object and Array are the kinds that have children.
	Object Flags = 1 << iota
	// Array is a JSON array.
	Array
	// Partial means that only the children which the outline has are known.
	Partial
	// Unplaced marks an item whose index was not shown.
	Unplaced
	// Shifted marks an item whose index named another item before the caller's own write.
	Shifted
	// Shrunk marks an array that was longer before such a write.
	Shrunk

	// Kinds masks the kind.
	Kinds = Object | Array
	// Position masks the flags that are about an item's index.
	Position = Unplaced | Shifted
)

// The sizes of the stored form, without the children.
const (
	scalarSize    = 9
	containerSize = 13
)

// Outline is the outline of one value. Methods return a changed copy. The zero
// Outline stands for a value that was not there, and differs from every value.
type Outline struct {
	Flags Flags
	// Key tells a child from its siblings. It is the hash of a member's name, of
	// an item's id, or else of the item's value.
	Key uint32
	// Hash is the same for equal values.
	Hash uint32
	// children are in their stored form, so that a path through the outline
	// decodes only what it passes.
	children []byte
}

// Unknown is the outline of a value of which nothing is known.
var Unknown = Outline{Flags: Partial}

// Is reports whether the outline has any of the flags.
func (o Outline) Is(flags Flags) bool { return o.Flags&flags != 0 }

// Append appends the stored form: the flags, key and hash, and for an object or
// array the length of its children and then those.
func (o Outline) Append(out []byte) []byte {
	start, end := len(out), len(out)+o.Size()
	out = slices.Grow(out, o.Size())[:end]
	putHead(out[start:], o.Flags, o.Key, o.Hash)
	copy(out[end-len(o.children):], o.children)
	return out
}

// putHead writes all but the children into the whole stored form of one value.
func putHead(stored []byte, flags Flags, key, hash uint32) {
	stored[0] = byte(flags)
	binary.LittleEndian.PutUint64(stored[1:], uint64(hash)<<32|uint64(key))
	if flags&Kinds != 0 {
		binary.LittleEndian.PutUint32(stored[scalarSize:], uint32(len(stored)-containerSize))
	}
}

// Same reports whether two outlines have the same stored form.
func (o Outline) Same(other Outline) bool {
	return o.Flags == other.Flags && o.Hash == other.Hash && bytes.Equal(o.children, other.children)
}

// Size is the length of the stored form.
func (o Outline) Size() int {
	if o.Is(Kinds) {
		return containerSize + len(o.children)
	}
	return scalarSize
}

// Parse reads what Append wrote at the start of data. The outline refers to data.
func Parse(data []byte) Outline {
	o := Outline{Flags: Flags(data[0]), Key: binary.LittleEndian.Uint32(data[1:]), Hash: binary.LittleEndian.Uint32(data[5:])}
	if o.Is(Kinds) {
		o.children = data[containerSize:][:binary.LittleEndian.Uint32(data[scalarSize:])]
	}
	return o
}

// all yields the members or items with their positions.
func (o Outline) all(yield func(int, Outline) bool) {
	for i, rest := 0, o.children; len(rest) > 0; i++ {
		child := Parse(rest)
		if !yield(i, child) {
			return
		}
		rest = rest[child.Size():]
	}
}

// Len returns the number of children.
func (o Outline) Len() (n int) {
	for range o.all {
		n++
	}
	return n
}

// DeeperThan reports whether the value nests more than limit objects and arrays.
func (o Outline) DeeperThan(limit int) bool {
	if o.Size() < (limit+1)*containerSize {
		return false // There is no room for so many.
	}
	for _, child := range o.all {
		if child.DeeperThan(limit - 1) {
			return true
		}
	}
	return limit < 0 || limit == 0 && o.Is(Kinds)
}

// Children returns the members or items.
func (o Outline) Children() []Outline {
	children := make([]Outline, 0, o.Len())
	for _, child := range o.all {
		children = append(children, child)
	}
	return children
}

// Child returns the child at a position, or the zero Outline.
func (o Outline) Child(position int) Outline {
	for i, child := range o.all {
		if i == position {
			return child
		}
	}
	return Outline{}
}

// Find returns the position of the first child that has this key, or -1.
func (o Outline) Find(key uint32) int {
	for i, child := range o.all {
		if child.Key == key {
			return i
		}
	}
	return -1
}

// With returns the object or array with other children.
func (o Outline) With(children []Outline) Outline {
	size, same := 0, true
	for _, child := range children {
		if same = same && size < len(o.children); same {
			old := Parse(o.children[size:])
			same = old.Key == child.Key && old.Same(child)
		}
		size += child.Size()
	}
	if same && size == len(o.children) && size > 0 {
		return o
	}
	o.Hash, o.children = uint32(o.Flags&Kinds), make([]byte, 0, size)
	for _, child := range children {
		o.Hash, o.children = o.hashWith(child), child.Append(o.children)
	}
	return o
}

// InPlaceOf returns the outline with the key and the position of another.
func (o Outline) InPlaceOf(old Outline) Outline {
	o.Key, o.Flags = old.Key, o.Flags&^Position|old.Flags&Position
	return o
}

// hashWith adds a child to the hash. The order of items counts, and that of members does not.
func (o Outline) hashWith(child Outline) uint32 {
	if o.Is(Array) {
		return mix(o.Hash, child.Hash)
	}
	return withMember(o.Hash, child.Key, child.Hash)
}

func withMember(object, key, value uint32) uint32 { return object + mix(key, value) }

// mix needs no key, since its inputs come from keyed hashes.
func mix(a, b uint32) uint32 {
	high, low := bits.Mul64(uint64(a)<<32|uint64(b)^0x2545f491, 0x9e3779b97f4a7c15)
	return uint32(high ^ low>>32)
}
