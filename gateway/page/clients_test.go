package page_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/page"
)

func TestTheManualShowsTheSameSteps(t *testing.T) {
	file, err := os.ReadFile("../../docs/assistants.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := strings.ReplaceAll(string(file), "\r\n", "\n")
	clients := page.Clients("Resumes", "https://resumes.example.com/mcp")
	if example := "```sh\n" + clients[0].Steps[0].Code + "\n" + clients[0].Steps[1].Code + "\n```"; !strings.Contains(manual, example) {
		t.Errorf("the manual lacks %s", example)
	}
	for _, client := range clients {
		if !regexp.MustCompile(`(?m)^\| ([\w ]+, )?` + client.Name + `(,| \|)`).MatchString(manual) {
			t.Errorf("the manual has no row for %s", client.Name)
		}
		for _, step := range slices.Concat(client.Steps, client.KeySteps) {
			if strings.HasPrefix(step.Code, "{") && !json.Valid([]byte(step.Code)) {
				t.Errorf("not JSON: %s", step.Code)
			}
		}
	}
}

func TestCommandsAreSafeToPaste(t *testing.T) {
	for _, test := range [][3]string{
		{"Jo's CV; Builder", "http://[::1]:8080/mcp", `jo-s-cv-builder 'http://[::1]:8080/mcp'`},
		{"履歴書", "https://example.com/a'b&c", `resumes 'https://example.com/a'\''b&c'`},
	} {
		if got := page.Clients(test[0], test[1])[0].Steps[0].Code; !strings.HasSuffix(got, " "+test[2]) {
			t.Errorf("got %s, want it to end in %s", got, test[2])
		}
	}
}
