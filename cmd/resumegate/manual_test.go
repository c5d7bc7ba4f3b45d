package main

import (
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestTryItWorksAsWritten(t *testing.T) {
	const page = "../../docs/try-it.md"
	start := rig.ReadManual(t, page).Arguments("demo")
	rig.Equal(t, "the command", start[0], "demo")
	running, stop := startDemo(t, append(start[1:], "--listen", "127.0.0.1:0")...)
	defer stop()

	manual := rig.ReadManual(t, page, "http://127.0.0.1:8080", running.URL, "$KEY", running.Users[0].Key)
	for tool, want := range map[string]string{"list_resumes": "Software Engineer", "search_resumes": "Mentored"} {
		output, err := rig.Command(t, t.TempDir(), manual.Arguments(tool)...).CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v\n%s", tool, err, output)
		}
		rig.Contains(t, string(output), `"resumes":[{`, want)
	}
}
