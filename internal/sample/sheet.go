package sample

import (
	"encoding/json"
	"html"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/tidwall/gjson"
)

// sheet is a resume as a reader sees it: visible items only, in the chosen order.
type sheet struct {
	Name, Headline string
	// Photo is a path on this site, and photoFile the JPEG there once it has been loaded.
	Photo                        string
	photoFile                    []byte
	Contacts                     []string
	Sections                     []section
	Template, Theme, Font, Color string
	CoverLetter                  string
}

type section struct {
	Key, Title string
	Entries    []entry
}

type entry struct {
	Title, Subtitle, Dates, URL string
	Level                       int
	// Text is HTML as it was stored. Only HTML and Plain make it fit to show.
	Text string
}

// sectionLayouts says which of an item's members fill its title and subtitle.
var sectionLayouts = map[string]struct {
	heading, title string
	subtitle       []string
}{
	"experiences":    {"Experience", "position", []string{"company", "location"}},
	"education":      {"Education", "school", []string{"degree"}},
	"skills":         {"Skills", "name", []string{"keywords"}},
	"projects":       {"Projects", "name", nil},
	"certifications": {"Certifications", "name", []string{"issuer"}},
	"languages":      {"Languages", "name", []string{"fluency"}},
}

func sheetOf(raw json.RawMessage) sheet {
	data := gjson.ParseBytes(raw)
	basics, style := data.Get("content.basics"), data.Get("customization")
	s := sheet{
		Name: basics.Get("name").Str, Headline: basics.Get("headline").Str, Photo: basics.Get("photo").Str,
		Contacts: texts(basics, "email", "phone", "location", "website"),
		Template: style.Get("template").Str, Theme: style.Get("theme").Str,
		Font: style.Get("fonts.body").Str, Color: style.Get("colors.primary").Str,
		CoverLetter: data.Get("coverLetter").Str,
	}
	for _, key := range texts(style, "sectionsOrder") {
		content, layout := data.Get("content."+key), sectionLayouts[key]
		if content.Str != "" {
			s.Sections = append(s.Sections, section{key, "Summary", []entry{{Text: content.Str}}})
		}
		var entries []entry
		for _, item := range content.Get("#(isVisible==true)#").Array() {
			entries = append(entries, entry{
				Title: item.Get(layout.title).Str, Subtitle: strings.Join(texts(item, layout.subtitle...), " · "),
				Dates: strings.Join(texts(item, "startDate", "endDate", "date"), " – "), URL: item.Get("url").Str,
				Level: int(item.Get("level").Int()), Text: item.Get("description").Str,
			})
		}
		if entries != nil {
			s.Sections = append(s.Sections, section{key, layout.heading, entries})
		}
	}
	return s
}

// texts returns the strings that the named members hold, without the empty ones.
func texts(item gjson.Result, names ...string) (all []string) {
	for _, name := range names {
		for _, value := range item.Get(name).Array() {
			all = append(all, value.Str)
		}
	}
	return nonEmpty(all...)
}

func nonEmpty(all ...string) []string {
	return slices.DeleteFunc(all, func(text string) bool { return text == "" })
}

var (
	richText  = bluemonday.UGCPolicy()
	plainText = bluemonday.StrictPolicy()
	blockEnd  = regexp.MustCompile(`(?i)</(p|li|div|h[1-6])>|<br\s*/?>`)
)

// HTML is the entry's text without anything that could run.
func (e entry) HTML() template.HTML { return template.HTML(richText.Sanitize(e.Text)) }

// Plain is the entry's text without markup, a line for each block.
func (e entry) Plain() string {
	text := blockEnd.ReplaceAllString(strings.ReplaceAll(e.Text, "<li>", "• "), "\n")
	return strings.TrimSpace(html.UnescapeString(plainText.Sanitize(text)))
}

// plainEntry holds text that is not HTML.
func plainEntry(text string) entry { return entry{Text: html.EscapeString(text)} }

func (s sheet) entries(key string) []entry {
	for _, section := range s.Sections {
		if section.Key == key {
			return section.Entries
		}
	}
	return nil
}

// text is the prose of one section.
func (s sheet) text(key string) string {
	var lines []string
	for _, e := range s.entries(key) {
		lines = append(lines, e.Plain())
	}
	return strings.Join(lines, "\n")
}

// Columns is the sections as the template lays them out: the sidebar takes the short ones.
func (s sheet) Columns() [][]section {
	var main, side []section
	for _, section := range s.Sections {
		if s.Template == "sidebar" && slices.Contains([]string{"skills", "certifications", "languages"}, section.Key) {
			side = append(side, section)
		} else {
			main = append(main, section)
		}
	}
	if side == nil {
		return [][]section{main}
	}
	return [][]section{main, side}
}
