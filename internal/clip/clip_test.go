package clip

import "testing"

func TestTextCutsBetweenCharacters(t *testing.T) {
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{{"abc", 3, "abc"}, {"abcd", 3, "abc…"}, {"山田太郎", 7, "山田…"}, {"山", 1, "…"}, {"", 0, ""}} {
		if got := Text(c.text, c.limit); got != c.want {
			t.Errorf("%q at %d: got %q, want %q", c.text, c.limit, got, c.want)
		}
	}
}

func TestTailCutsBetweenCharacters(t *testing.T) {
	for limit, want := range map[int]string{0: "…", 4: "…ller", 5: "…ller", 6: "…üller", 7: "Müller"} {
		if got := Tail("Müller", limit); got != want {
			t.Errorf("limit %d: got %q, want %q", limit, got, want)
		}
	}
}
