package document

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/resumegate/resumegate/gateway/document/words"
)

// phrase is what a replace_text finds, in one spelling, and what it puts there.
type phrase struct {
	find, value string
	// isAddress means that it turns one address, or the like, into another, so it may match inside a longer one.
	isAddress bool
	edits     func() []words.Edit
}

// spellings returns a phrase as it was given, and with its accents composed and decomposed. Those look
// the same, and text that was pasted from a PDF often has the last.
func spellings(find, value string) (phrases []phrase) {
	isAddress := words.HasCompound(find) && words.HasCompound(value)
	for _, spelled := range []string{find, norm.NFC.String(find), norm.NFD.String(find)} {
		if !slices.ContainsFunc(phrases, func(p phrase) bool { return p.find == spelled }) {
			phrases = append(phrases, phrase{spelled, value, isAddress, sync.OnceValue(func() []words.Edit { return words.Edits(spelled, value) })})
		}
	}
	return phrases
}

// phraseMatches are the offsets of a phrase in one text.
type phraseMatches struct {
	phrase
	// whole are those to change, and partial those inside a longer word or an address.
	whole, partial []int
	// done means that some are left out because they are already a part of the value, as "Acme" is of "Acme Inc".
	done bool
}

// matchPhrase finds the first spelling that a text has. named means that the operation's path is the text's own.
func matchPhrase(phrases []phrase, plain string, named bool) (m phraseMatches) {
	i := slices.IndexFunc(phrases, func(p phrase) bool { return strings.Contains(plain, p.find) })
	if i < 0 {
		return phraseMatches{phrase: phrases[0]}
	}
	m.phrase = phrases[i]
	m.whole, m.partial = words.Find(plain, m.find, m.isAddress || named && words.IsCompound(plain))
	if len(m.value) > len(plain) || !strings.Contains(m.value, m.find) {
		return m
	}
	values, all := occurrences(plain, m.value), len(m.whole)
	m.whole = slices.DeleteFunc(m.whole, func(at int) bool {
		after, _ := slices.BinarySearch(values, at+1)
		return after > 0 && at+len(m.find) <= values[after-1]+len(m.value)
	})
	m.done = len(m.whole) < all
	return m
}

// occurrences returns where a text has a value as whole words. A value may be long, so none is looked for inside another.
func occurrences(plain, value string) (offsets []int) {
	for from := 0; ; from += len(value) {
		at := strings.Index(plain[from:], value)
		if at < 0 {
			return offsets
		}
		if from += at; !words.Inside(plain, from) && !words.Inside(plain, from+len(value)) {
			offsets = append(offsets, from)
		}
	}
}
