package rawjson

import "encoding/binary"

const (
	// blockSize is how many bytes of text are searched at a time.
	blockSize = 64

	// The lowest and the highest bit of each byte of a word.
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

type block = [blockSize]byte

// specials returns a bit for each byte that a JSON string cannot hold as it is: a quote,
// a backslash or a control character. The lowest bit is for the first byte.
func specials(text *block) uint64 {
	return specialsInWord(text[0:]) | specialsInWord(text[8:])<<8 | specialsInWord(text[16:])<<16 | specialsInWord(text[24:])<<24 |
		specialsInWord(text[32:])<<32 | specialsInWord(text[40:])<<40 | specialsInWord(text[48:])<<48 | specialsInWord(text[56:])<<56
}

// specialsInWord is specials for eight bytes. The multiplication gathers their high bits in the top byte.
func specialsInWord(text []byte) uint64 { return specialHighs(text) * 0x0002040810204081 >> 56 }

// specialHighs returns the first eight bytes as a word, in which only the high bit of each special one is set.
func specialHighs(text []byte) uint64 {
	word := binary.LittleEndian.Uint64(text)
	low := word &^ highs
	// Flipping bit 1 makes a quote a space, and leaves the control characters below it. Each sum
	// then sets the high bit of the bytes that pass its test, and carries into no other byte.
	aboveSpace, noBackslash := (low^ones*2)+ones*(0x80-'!'), (low^ones*'\\')+ones*0x7f
	return highs &^ (word | aboveSpace&noBackslash)
}
