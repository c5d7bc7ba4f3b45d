// Package need gives tests what a machine with only Go may lack. Where it is
// missing the test is skipped with the reason, or fails under CI. It also hands
// out loopback ports.
package need

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test, or fails it under CI.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Program returns the path of the first of these programs that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, "this test needs %s on PATH", names[0])
	return ""
}

// SharedPath returns the path of a file in the reference folder that
// RESUMEGATE_SHARED names.
func SharedPath(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("RESUMEGATE_SHARED")
	if folder == "" {
		Missing(t, "this test needs %s: set RESUMEGATE_SHARED to the folder that holds it", name)
	}
	return filepath.Join(folder, name)
}

// Shared returns the content of the file at SharedPath.
func Shared(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(SharedPath(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Seed makes a package's property tests repeatable. Call it before flags are
// parsed, so that -rapid.seed still overrides it.
func Seed() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
