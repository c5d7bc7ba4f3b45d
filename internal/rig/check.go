package rig

import (
	"strings"
	"testing"
)

// Contains fails the test unless the text holds each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in: %.2000s", part, text)
		}
	}
}

// Lacks fails the test if the text holds any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("want no %q in: %.600s", part, text[max(0, i-300):])
		}
	}
}

// Equal fails the test unless the values are equal.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
