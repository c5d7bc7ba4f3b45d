package sample

import (
	"regexp"
	"strings"
	"testing"
)

func TestOnlyTheNameAndContactDetailsAreHidden(t *testing.T) {
	// What must be hidden stands in braces.
	for name, texts := range map[string][]string{
		"Will May": {
			"{Will May} will lead from May 2020, and may travel. Will relocate in May.",
			"{Will} built it. Ask Mr {May}, or {WILL MAY}. It will maybe last.",
			"See example.com/in/{will-may}, {will}.example and @{may}",
			"Loaded 1 200 000 000 rows, 1.234.567.890 rows and 1200000000 rows",
			"2015-2018 2019-2021, (2015-2018) 2019, 01.2015-03.2018 and 2020-01-15 2021-03-31",
			"{612 345 678}, {06 12 34 56 78}, {+44 (0)20 7946 0000}, Tel: {699 111 222}, {5555550102}",
		},
		"山田太郎":          {"私は{山田太郎}です。{山田　太郎}CEOの連絡先は{taro@example.com}です。"},
		"山田 太郎":         {"{山田}さんと{山田太郎}は山に行く。"},
		"김민수":           {"{김민수}는 개발자입니다"},
		"สมชาย ใจดี":    {"ผมชื่อ{สมชาย}ครับ"},
		"שרה כהן":       {"אני {שרה כהן}, או {שרה}"},
		"Zoë O'Example": {"担当は{Zoë}です。{Zoë O'Example} leads"},
	} {
		s := submission{metadata: metadata{FieldPaths: []string{"/name", "/phone"}}, Fields: []field{{Value: name}, {Value: "+34 612 345 678"}}}
		for _, text := range texts {
			want := regexp.MustCompile(`\{.*?\}`).ReplaceAllString(text, masked)
			if got := s.shared(field{Value: strings.NewReplacer("{", "", "}", "").Replace(text)}).Value; got != want {
				t.Errorf("for %s, got %q, want %q", name, got, want)
			}
		}
	}
}
