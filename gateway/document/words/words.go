// Package words divides text of any script into words, finds phrases in it, and
// compares two texts word by word.
package words

import (
	"unicode"
	"unicode/utf8"
)

const zeroWidthJoiner = '\u200d'

var (
	// unspaced are the scripts in which no space need follow a word, so that each character counts as one.
	// The last table has Japanese's long vowel sign, and Korean's syllables, since particles join the word before them.
	unspaced = []*unicode.RangeTable{
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
		{R16: []unicode.Range16{{Lo: 0x30fc, Hi: 0x30fc, Stride: 1}, {Lo: 0xac00, Hi: 0xd7a3, Stride: 1}}},
	}
	skinTones = &unicode.RangeTable{R32: []unicode.Range32{{Lo: 0x1f3fb, Hi: 0x1f3ff, Stride: 1}}}
)

// Split divides a text into its words and the single characters between them.
func Split(text string) (parts []string) {
	start := 0
	for at := range text {
		if at > 0 && !Inside(text, at) {
			parts, start = append(parts, text[start:at]), at
		}
	}
	if text == "" {
		return nil
	}
	return append(parts, text[start:])
}

// Inside reports whether an offset of a text lies inside a word, or inside what shows as one character.
func Inside(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	} else if !utf8.RuneStart(text[at]) {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	isFlag := before > unicode.MaxLatin1 && unicode.Is(unicode.Regional_Indicator, before) && unicode.Is(unicode.Regional_Indicator, after)
	return joins(before) && joins(after) || extends(after) || before == zeroWidthJoiner || isFlag
}

// extends reports whether a character belongs to the one before it, as an accent does.
func extends(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.M, unicode.Join_Control, skinTones)
}

// joins reports whether a character makes one word with a neighbour that does so too.
func joins(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Join_Control) &&
		!unicode.In(r, unspaced...) && !unicode.Is(unicode.Variation_Selector, r)
}
