package patch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// Step is one token of a path, resolved in a document.
type Step struct {
	// Token is as the path has it.
	Token string
	// Parent is the value that it steps into.
	Parent string
	// Item is the member or item that it finds. Its Value is "" if nothing is there.
	rawjson.Item
	// Items are the parent's, if that is an array.
	Items []rawjson.Item
	// Index is the position in an array, which may lie past its end, or -1 if
	// the token names none.
	Index int
	// ByIndex means that the token is an index, not "-" or an id.
	ByIndex bool
}

// InArray reports whether the step goes into an array.
func (s Step) InArray() bool { return rawjson.IsArray(s.Parent) }

// IndexToken returns the token, with an index in place of an id or "-".
func (s Step) IndexToken() string {
	if s.Index >= 0 {
		return strconv.Itoa(s.Index)
	}
	return s.Token
}

// Place is a path resolved in a document, as far as it exists and one step further.
type Place struct {
	Document string
	Path     rawjson.Pointer
	Steps    []Step
}

// Locate resolves a path. idKey names the member that holds an item's id.
func Locate(document string, path rawjson.Pointer, idKey string) Place {
	place := Place{Document: document, Path: path, Steps: make([]Step, 0, len(path))}
	value := document
	for _, token := range path {
		step := Step{Token: token, Parent: value, Index: -1}
		if step.InArray() {
			step.Items = rawjson.Items(value, idKey)
			step.findItem()
		} else {
			step.Value = rawjson.Get(value, token)
		}
		place.Steps = append(place.Steps, step)
		if value = step.Value; value == "" {
			break
		}
	}
	return place
}

// findItem resolves a step among its Items.
func (s *Step) findItem() {
	if id, named := strings.CutPrefix(s.Token, "@"); named && id != "" {
		s.Index = slices.IndexFunc(s.Items, func(item rawjson.Item) bool { return item.ID == id })
		if s.Index < 0 {
			if matches := s.shortIDMatches(); len(matches) == 1 {
				s.Index = matches[0]
			}
		}
	} else if s.Token == "-" {
		s.Index = len(s.Items)
	} else if index, ok := ParseIndex(s.Token); ok {
		s.Index, s.ByIndex = index, true
	}
	if 0 <= s.Index && s.Index < len(s.Items) {
		s.Item = s.Items[s.Index]
	}
}

// ParseIndex reads a token as an index. RFC 6901, section 4 allows no sign and no leading zero.
func ParseIndex(token string) (index int, ok bool) {
	if token == "" || token[0] < '0' || token[0] > '9' || token[0] == '0' && len(token) > 1 {
		return -1, false
	}
	index, err := strconv.Atoi(token)
	return index, err == nil
}

// NamesItem reports whether a token has a form that names a place in an array.
func NamesItem(token string) bool {
	_, isIndex := ParseIndex(token)
	return isIndex || token == "-" || strings.HasPrefix(token, "@")
}

// Identified returns the place with ByIndex set only for those items that the value
// at the place tells from all the others: no different item has that value there too.
func (p Place) Identified(idKey string) Place {
	p.Steps = slices.Clone(p.Steps)
	for i, step := range p.Steps {
		p.Steps[i].ByIndex = step.ByIndex && !slices.ContainsFunc(step.Items, func(other rawjson.Item) bool {
			return rawjson.Equal(Locate(other.Value, p.Path[i+1:], idKey).Value(), p.Value()) && !rawjson.Equal(other.Value, step.Value)
		})
	}
	return p
}

// Last returns the last step, or the zero Step for the whole document.
func (p Place) Last() Step {
	if len(p.Steps) == 0 {
		return Step{Index: -1}
	}
	return p.Steps[len(p.Steps)-1]
}

// Value returns what is at the place.
func (p Place) Value() string {
	if len(p.Steps) == 0 {
		return p.Document
	}
	return p.Last().Value
}

// Prefix returns the place that the first n steps reach.
func (p Place) Prefix(n int) Place {
	return Place{Document: p.Document, Path: p.Path[:n:n], Steps: p.Steps[:n:n]}
}

// Parent returns the place of the object or array that the last step goes into.
func (p Place) Parent() Place { return p.Prefix(len(p.Steps) - 1) }

// CanAdd reports whether add can put a value at the place.
func (p Place) CanAdd() bool {
	last := p.Last()
	return len(p.Steps) == len(p.Path) && (len(p.Path) == 0 || rawjson.IsObject(last.Parent) || 0 <= last.Index && last.Index <= len(last.Items))
}

// IndexPath returns the path with indices for ids and "-".
func (p Place) IndexPath() rawjson.Pointer {
	path := slices.Clone(p.Path)
	for i, step := range p.Steps {
		path[i] = step.IndexToken()
	}
	return path
}

// IDPath returns the path with ids for indices, where items have them.
func (p Place) IDPath() rawjson.Pointer {
	path := p.IndexPath()
	for i, step := range p.Steps {
		if step.ID != "" {
			path[i] = "@" + step.ID
		}
	}
	return path
}

// splice returns the document with value in the place of what is there.
func (p Place) splice(value string) string {
	start := 0
	for _, step := range p.Steps {
		start += rawjson.Offset(step.Parent, step.Index, step.Token)
	}
	return p.Document[:start] + value + p.Document[start+len(p.Value()):]
}
