package outline

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/dchest/siphash"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// What a hash is of. Equal text of two sorts has two hashes.
const (
	ofString = iota
	ofLiteral
	ofName
	ofID
	ofOutline
)

// Hasher makes the outlines of one document.
type Hasher struct {
	Secret [2]uint64
	// IDKey names the member that holds an item's id.
	IDKey string
}

func (h *Hasher) sum(sort uint64, text []byte) uint32 {
	return uint32(siphash.Hash(h.Secret[0]^sort, h.Secret[1], text))
}

// Name returns the key of the member that has this name.
func (h Hasher) Name(name string) uint32 { return h.sum(ofName, []byte(name)) }

// ID returns the key of the item that has this id.
func (h Hasher) ID(id string) uint32 { return h.sum(ofID, []byte(id)) }

// Digest is a hash of all of an outline, its flags too.
func (h Hasher) Digest(o Outline) uint32 { return h.sum(ofOutline, o.Append(nil)) }

// Outline returns the outline of valid JSON, with the key that it would have as an item.
// If the JSON nests more than 10,000 deep, the outline leaves out all from that point on.
// A patch is refused at a far smaller depth.
func (h Hasher) Outline(value string) Outline {
	var arena rawjson.Arena
	defer arena.Release()
	reader := rawjson.NewReader(append(arena.Borrow(len(value)), value...))
	return h.Read(&reader)
}

// Read is Outline for a reader's next value.
func (h Hasher) Read(reader *rawjson.Reader) Outline {
	s := scanners.Get().(*scanner)
	defer func() {
		// The next value has another secret, and the pool must not refer to this one's text.
		*s = scanner{out: s.out[:0]}
		scanners.Put(s)
	}()
	s.Hasher, s.reader = h, reader
	s.value(0)
	return Parse(slices.Clone(s.out))
}

// scanners keeps their buffers, so that making an outline leaves little garbage.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scanner writes the stored form directly, since every read of a changed document makes one.
type scanner struct {
	Hasher
	reader *rawjson.Reader
	out    []byte
	// names has some of the names met so far, since most come again and again.
	names [128]knownName
}

type knownName struct {
	token []byte
	key   uint32
	isID  bool
}

// name reads a member's name, and returns its key and whether the member is an item's id.
func (s *scanner) name() (key uint32, isID bool) {
	s.reader.Name()
	token := s.reader.Token()
	if len(token) < len(`""`) {
		return 0, false // The reader has failed.
	}
	known := &s.names[uint(len(token)*31+int(token[1])*7+int(token[len(token)-2]))%uint(len(s.names))]
	if !bytes.Equal(known.token, token) {
		content := s.reader.Content()
		*known = knownName{token, s.sum(ofName, content), string(content) == s.IDKey}
	}
	return known.key, known.isID
}

// value appends the next value, and returns its first byte and its hash. Its key is
// the one given or, for 0, that of an item.
func (s *scanner) value(key uint32) (first byte, hash uint32) {
	var flags Flags
	var id uint32
	start := len(s.out)
	s.out = slices.Grow(s.out, containerSize)[:start+scalarSize]
	switch first = s.reader.Value(); first {
	case '"':
		hash = s.sum(ofString, s.reader.Content())
	case '{', '[':
		// The head comes before the children, and is filled in after them.
		if s.out = s.out[:start+containerSize]; first == '{' {
			flags = Object
			hash, id = s.members()
		} else {
			flags, hash = Array, s.items()
		}
	default:
		hash = s.sum(ofLiteral, s.reader.Content())
	}
	if key == 0 {
		key = cmp.Or(id, hash)
	}
	putHead(s.out[start:], flags, key, hash)
	return first, hash
}

// members reads up to the end of an object, and returns its hash and the key of any id.
func (s *scanner) members() (hash, id uint32) {
	hash = uint32(Object)
	for s.reader.More('{') {
		key, isID := s.name()
		first, value := s.value(key)
		if isID && first == '"' && len(s.reader.Token()) > len(`""`) {
			id = s.sum(ofID, s.reader.Content())
		} else if isID && rawjson.IsNumber(string(first)) {
			id = s.sum(ofID, s.reader.Token())
		}
		hash = withMember(hash, key, value)
	}
	return hash, id
}

// items reads up to the end of an array, and returns its hash.
func (s *scanner) items() (hash uint32) {
	hash = uint32(Array)
	for s.reader.More('[') {
		_, item := s.value(0)
		hash = mix(hash, item)
	}
	return hash
}
