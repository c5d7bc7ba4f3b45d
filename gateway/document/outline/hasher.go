package outline

import (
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
func (h Hasher) Outline(value string) Outline {
	s := scanners.Get().(*scanner)
	defer func() {
		// The next value has another secret, and this one's text must not be kept.
		s.tokens.Reset("")
		clear(s.names[:])
		scanners.Put(s)
	}()
	s.Hasher, s.out = h, s.out[:0]
	s.tokens.Reset(value)
	first, content := s.tokens.Next()
	s.value(first, content, 0)
	return Parse(slices.Clone(s.out))
}

// scanners keeps their buffers, so that an outline is the only garbage of making it.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scanner writes the stored form directly, since every read of a changed document makes one.
type scanner struct {
	Hasher
	tokens rawjson.Tokenizer
	out    []byte
	// names has the keys of some of the names met so far, since most come again and again.
	names [128]knownName
}

type knownName struct {
	token string
	key   uint32
}

// name returns the key of the member whose name has just been read.
func (s *scanner) name(content []byte) uint32 {
	token := s.tokens.Last()
	known := &s.names[(len(token)*31+int(token[1])*7+int(token[len(token)-2]))%len(s.names)]
	if known.token != token {
		*known = knownName{token, s.sum(ofName, content)}
	}
	return known.key
}

// value appends the value that starts with this token, and returns its hash. Its key is
// the one given or, for 0, that of an item.
func (s *scanner) value(first byte, content []byte, key uint32) (hash uint32) {
	var flags Flags
	var id uint32
	start := len(s.out)
	s.out = slices.Grow(s.out, containerSize)[:start+scalarSize]
	switch first {
	case '"':
		hash = s.sum(ofString, content)
	case '{', '[':
		// The head comes before the children, and is filled in after them.
		if s.out = s.out[:start+containerSize]; first == '{' {
			flags = Object
			hash, id = s.members()
		} else {
			flags, hash = Array, s.items()
		}
	default:
		hash = s.sum(ofLiteral, content)
	}
	if key == 0 {
		key = cmp.Or(id, hash)
	}
	putHead(s.out[start:], flags, key, hash)
	return hash
}

// members reads up to the end of an object, and returns its hash and the key of any id.
func (s *scanner) members() (hash, id uint32) {
	hash = uint32(Object)
	for first, name := s.tokens.Next(); first != '}'; first, name = s.tokens.Next() {
		key, isID := s.name(name), string(name) == s.IDKey
		first, content := s.tokens.Next()
		if isID && first == '"' && len(content) > 0 {
			id = s.sum(ofID, content)
		} else if isID && rawjson.IsNumber(s.tokens.Last()) {
			id = s.ID(s.tokens.Last())
		}
		hash = withMember(hash, key, s.value(first, content, key))
	}
	return hash, id
}

// items reads up to the end of an array, and returns its hash.
func (s *scanner) items() (hash uint32) {
	hash = uint32(Array)
	for first, content := s.tokens.Next(); first != ']'; first, content = s.tokens.Next() {
		hash = mix(hash, s.value(first, content, 0))
	}
	return hash
}
