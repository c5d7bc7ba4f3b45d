package rig

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Manual is one page of the manual, whose examples a test runs.
type Manual struct {
	t          testing.TB
	path, text string
}

// ReadManual reads a page, and makes these replacements in it, such as a test's address for an example's.
func ReadManual(t testing.TB, path string, oldNew ...string) Manual {
	t.Helper()
	text, err := os.ReadFile(filepath.FromSlash(path))
	if err != nil {
		t.Fatal(err)
	}
	return Manual{t, path, strings.NewReplacer(append(oldNew, "\r\n", "\n")...).Replace(string(text))}
}

// Block returns the first code block in a language that holds a text.
func (m Manual) Block(language, holding string) string {
	m.t.Helper()
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(m.text, -1) {
		if strings.Contains(block[1], holding) {
			return block[1]
		}
	}
	m.t.Fatalf("%s has no %s block with %q", m.path, language, holding)
	return ""
}

var shellWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// Arguments returns what follows the program's name in the first resumegate command that holds a text.
func (m Manual) Arguments(holding string) (arguments []string) {
	m.t.Helper()
	for line := range strings.Lines(m.Block("sh", holding)) {
		if _, command, _ := strings.Cut(line, "resumegate "); strings.Contains(line, holding) {
			for _, word := range shellWord.FindAllString(command, -1) {
				arguments = append(arguments, strings.Trim(word, `'"`))
			}
			break
		}
	}
	return arguments
}
