package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplit(t *testing.T) {
	for _, want := range []string{
		"Led| |5x|,| |R|&|D", "Mu\u0308ller| |Müller", "Привет| |мир", "مُهَنْدِس| |می\u200cخواهم", "हिन्दी| |में",
		"北|京|Go|サ|ー|バ|ー|Go|를", "กิ|น", "👩\u200d💻|👍🏽|❤\ufe0f|ok|🇩🇪",
	} {
		if got := strings.Join(Split(strings.ReplaceAll(want, "|", "")), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		old, updated string
		want         []Edit
	}{
		{"a good cook", "a goodly cook", []Edit{{2, 6, "goodly"}}},
		{"Led 5 good men", "Ran 5 small teams", []Edit{{0, 3, "Ran"}, {6, 14, "small teams"}}},
		{"Acme", "The Acme Group", []Edit{{0, 0, "The "}, {4, 4, " Group"}}},
		{"北京大学", "南京大学", []Edit{{0, 3, "南"}}},
		{"x " + strings.Repeat("a b ", 600) + "y", "x " + strings.Repeat("b c ", 600) + "y", []Edit{{2, 2401, strings.TrimSpace(strings.Repeat("b c ", 600))}}},
	} {
		if got := Edits(c.old, c.updated); !slices.Equal(got, c.want) {
			t.Errorf("%q to %q: got %v, want %v", c.old, c.updated, got, c.want)
		}
	}
}

func TestEditsTurnOneTextIntoTheOther(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "b", "é", "è", "\u0301", "\u200d", "語", "話", " ", " ", "\n", "."}
	text := func() (made string) {
		for range random.IntN(12) {
			made += pieces[random.IntN(len(pieces))]
		}
		return made
	}
	for range 20_000 {
		old, updated, got, done := text(), text(), "", 0
		for _, e := range Edits(old, updated) {
			if !utf8.ValidString(e.Text) || !utf8.ValidString(old[e.Start:e.End]) || e.Text == old[e.Start:e.End] {
				t.Fatalf("%q to %q has %v", old, updated, e)
			}
			got, done = got+old[done:e.Start]+e.Text, e.End
		}
		if got += old[done:]; got != updated {
			t.Fatalf("%q to %q gives %q", old, updated, got)
		}
	}
}
