package sample

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	// In these scripts no space, or only sometimes, marks the end of a name.
	unspaced = `\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}`
	letter   = `(?:[^\PL` + unspaced + `]|\pM)`
	month    = `(?:Jan|Mar|April|May|June?|August)`
)

var (
	namePart     = regexp.MustCompile(`[` + unspaced + `]{1,40}|` + letter + `{1,40}`)
	unspacedText = regexp.MustCompile(`[` + unspaced + `]`)
	email        = regexp.MustCompile(`(?:` + letter + `|[\w.%+'-])+@(?:` + letter + `|[\w.-])*\w`)
	// A word, with what would make it part of a web address or a handle. The first two
	// alternatives take the phrases in which a name is plainly a month or a verb.
	word = regexp.MustCompile(`\b(?i:` + month + `\.?,? \d+|(?:in|since|until|\d+) ` + month + `)\b` +
		`|\b(?:Will|May) (?:be|not|have|need|require|consider|relocate|travel|start|work|lead|join|graduate)\b` +
		`|[/@]?` + letter + `{2,}(?:\.[a-z]+)?`)
	// Seven or more digits, with any word before them that announces a phone number.
	number = regexp.MustCompile(`(?i)(\b(?:call|phone|tel|mobile)\W{1,3}?)?(\+?\(?\d(?:\)?[ .-]?\(?\d){6,})`)
	// A figure in thousands, a round figure, or years and dates.
	figure   = regexp.MustCompile(`^\(?(?:[1-9]\d{0,2}(?:[ .]\d{3})+|[1-9]\d*00000|(?:(?:\d\d?[.-]){0,2}(?:19|20)\d\d(?:[.-]\d\d){0,2}(?:[ ()-]+|$))+)$`)
	nonDigit = regexp.MustCompile(`\D`)
)

// mask hides one candidate's name and contact details in text.
type mask struct {
	// names match the whole name, and those of its parts that can stand inside a longer run of letters.
	// Their groups take the letters before and after, where those would make it another word.
	names []*regexp.Regexp
	parts []string
	// phone is the digits of the candidate's own number.
	phone string
}

func (s submission) mask() (m mask) {
	if phone, err := s.field("/phone"); err == nil {
		m.phone = nonDigit.ReplaceAllString(phone.Value, "")
	}
	name, err := s.field("/name")
	if err != nil {
		return m
	}
	const gap = `[\s\p{Zs},._'’・-]*`
	_, written, _ := strings.Cut(name.Quote, ":")
	for _, form := range nonEmpty(name.Value, strings.TrimSpace(written)) {
		form, _, _ = strings.Cut(norm.NFC.String(form), "\n")
		parts := namePart.FindAllString(form, 10)
		m.parts = append(m.parts, parts...)
		if unspacedText.MatchString(form) {
			whole := strings.Join(strings.Split(strings.Join(parts, ""), ""), gap)
			long := slices.DeleteFunc(parts, func(part string) bool { return len([]rune(part)) < 2 || !unspacedText.MatchString(part) })
			m.names = append(m.names, regexp.MustCompile(`()(?:`+strings.Join(append([]string{whole}, long...), "|")+`)()`))
		} else if len(parts) > 1 {
			m.names = append(m.names, regexp.MustCompile(`(`+letter+`*)(?i:`+strings.Join(parts, gap)+`)(`+letter+`*)`))
		}
	}
	return m
}

func (m mask) apply(text string) string {
	text = number.ReplaceAllStringFunc(email.ReplaceAllString(norm.NFC.String(text), masked), m.hidePhone)
	for _, name := range m.names {
		text = name.ReplaceAllStringFunc(text, func(found string) string {
			if around := name.FindStringSubmatch(found); around[1]+around[2] != "" {
				return found
			}
			return masked
		})
	}
	return word.ReplaceAllStringFunc(text, m.hidePart)
}

func (m mask) hidePhone(found string) string {
	groups := number.FindStringSubmatch(found)
	announced, written := groups[1], groups[2]
	digits := nonDigit.ReplaceAllString(written, "")
	if announced != "" || written[0] == '+' || strings.Contains(m.phone, digits[len(digits)-7:]) || len(digits) >= 9 && !figure.MatchString(written) {
		return announced + masked
	}
	return found
}

// hidePart hides a part of the name that stands alone, unless it is an ordinary word in small letters.
func (m mask) hidePart(found string) string {
	bare, _, _ := strings.Cut(strings.TrimLeft(found, "/@"), ".")
	ordinary := found == bare && found == strings.ToLower(found)
	if slices.ContainsFunc(m.parts, func(part string) bool { return part == bare || !ordinary && strings.EqualFold(part, bare) }) {
		return strings.Replace(found, bare, masked, 1)
	}
	return found
}
