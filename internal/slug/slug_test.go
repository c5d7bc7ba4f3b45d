package slug

import (
	"slices"
	"strings"
	"testing"
)

func TestFree(t *testing.T) {
	taken := []string{"main", "main-2", "main-4", strings.Repeat("b", 56)}
	for name, want := range map[string]string{
		"Müller (copy)":                "müller-copy",
		"Mu\u0308ller":                 "müller",
		"Łukasz, Straße":               "łukasz-straße",
		"İSTANBUL":                     "istanbul",
		"山田　太郎のガイド":                    "山田-太郎のガイド",
		"ＣＶ２０２７":                       "cv2027",
		"हिन्दी":                       "हिन्दी",
		" ../C++ ? Go#%2F ":            "c-go-2f",
		"❤️ !!":                        "untitled",
		"Main":                         "main-3",
		strings.Repeat("a", 55) + " b": strings.Repeat("a", 55),
		strings.Repeat("b", 500):       strings.Repeat("b", 56) + "-2",
		strings.Repeat("𠮷", 40):        strings.Repeat("𠮷", 28),
	} {
		if got := Free(name, func(slug string) bool { return slices.Contains(taken, slug) }); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
