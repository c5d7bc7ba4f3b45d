package textview

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/words"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// excerptContext is about how many bytes an excerpt has on each side of its match.
const excerptContext = 20

// Query is a phrase to find in any letter case.
type Query struct {
	pattern *regexp.Regexp
	// wordStart finds the phrase, as its first group, only where a word starts.
	wordStart *regexp.Regexp
}

// NewQuery returns the query for a phrase, or false if it has only white space.
func NewQuery(phrase string) (Query, bool) {
	phrase = strings.Join(strings.Fields(norm.NFC.String(strings.ToValidUTF8(phrase, "\uFFFD"))), " ")
	quoted := regexp.QuoteMeta(phrase)
	return Query{regexp.MustCompile("(?i)" + quoted), regexp.MustCompile(`(?i)(?:^|[^\pL\pN])(` + quoted + ")")}, phrase != ""
}

// Search maps the path of each field that has the phrase to an excerpt, as JSON. It
// gives at most limit fields, and counts the others. It skips ids and large values.
// Fields that have the phrase only inside a word, as "community" has "unity", come last.
func (r Rules) Search(document string, query Query, limit int) (matches []rawjson.Member, more int) {
	document = large.Hide(document)
	ids := map[string]bool{}
	r.collectIDs(document, ids)
	var insideWords []rawjson.Member
	count := 0
	r.leaves(node{value: document}, func(n node) {
		text := norm.NFC.String(large.WithoutStandIns(r.reads(n)))
		at := query.pattern.FindStringIndex(text)
		if at == nil || ids[text] {
			return
		}
		count++
		list := &insideWords
		if word := query.wordStart.FindStringSubmatchIndex(text); word != nil {
			list, at = &matches, word[2:]
		}
		if len(*list) < limit {
			excerpt := words.Last(text[:at[0]], excerptContext) + text[at[0]:at[1]] + words.First(text[at[1]:], excerptContext)
			*list = append(*list, rawjson.Member{Name: n.short.String(), Value: rawjson.Quote(excerpt)})
		}
	})
	matches = append(matches, insideWords[:min(len(insideWords), limit-len(matches))]...)
	return matches, count - len(matches)
}

// collectIDs finds the long ids, which other fields may hold as references. A short one may well be a word.
func (r Rules) collectIDs(value string, ids map[string]bool) {
	for name, child := range rawjson.Children(value) {
		if id := rawjson.Text(child); name == r.IDKey && rawjson.ShortID(id) != id {
			ids[id] = true
		}
		r.collectIDs(child, ids)
	}
}
