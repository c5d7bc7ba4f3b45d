package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/internal/sample"
)

// demo is where a running demo is, and who can sign in to it.
type demo struct {
	URL       string            `json:"url"`
	API       string            `json:"api"`
	Endpoints map[string]string `json:"endpoints"`
	Users     []demoUser        `json:"users"`
}

type demoUser struct {
	Email    string `json:"email"`
	Password string `json:"password"`
	Key      string `json:"key"`
}

func newDemo(origin string, users []sample.User) demo {
	d := demo{URL: origin, API: origin + "/api/v1", Endpoints: map[string]string{demoProfiles[0]: origin + "/mcp"}}
	for _, profile := range demoProfiles[1:] {
		d.Endpoints[profile] = origin + "/" + profile + "/mcp"
	}
	for _, user := range users {
		d.Users = append(d.Users, demoUser{Email: user.Email, Password: user.Password, Key: user.Key})
	}
	return d
}

// suggestions are things to ask an assistant that is signed in as the first user, in this order.
var suggestions = []string{
	"Show me my Software Engineer resume.",
	`Add Terraform to its skills, and say "Coached" instead of "Mentored".`,
	"Give it the classic template in dark green, and show me how it looks.",
	"Undo the new look, but keep the other edits.",
	"How does it differ from my Next role resume?",
}

func (d demo) print(to io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(to).Encode(d)
	}
	var text strings.Builder
	endpoint := d.Endpoints[demoProfiles[0]]
	fmt.Fprintf(&text, "\nA sample resume product is running behind resumegate. Its users are made up.\n\n1. Open %s, sign in, and open a resume.\n\n", d.URL)
	for _, user := range d.Users {
		fmt.Fprintf(&text, "   %-17s password %s   API key %s\n", user.Email, user.Password, user.Key)
	}
	fmt.Fprintf(&text, "\n2. Connect an assistant to %s\n", endpoint)
	var hosted, others []string
	for _, client := range page.Clients("Resumes", endpoint) {
		switch {
		case client.Hosted:
			hosted = append(hosted, client.Name)
		case !strings.Contains(client.Steps[0].Code, " mcp add "):
			others = append(others, client.Name)
		default:
			fmt.Fprintf(&text, "\n   %s\n", client.Name)
			for _, step := range client.Steps {
				fmt.Fprintf(&text, "     %s\n", cmp.Or(step.Code, step.Text))
			}
		}
	}
	fmt.Fprintf(&text, "\n   %s, and API keys: %s/connect\n", strings.Join(others, ", "), endpoint)
	fmt.Fprintf(&text, "   %s connect from their makers' servers, so they need a public HTTPS deployment.\n", strings.Join(hosted, " and "))
	fmt.Fprintf(&text, "\n3. As %s, ask these in turn, and watch the page change.\n\n   %s\n", d.Users[0].Email, strings.Join(suggestions, "\n   "))
	fmt.Fprintf(&text, "\nWith no assistant:\n   %s mcp call --url %s --key %s list_resumes\n", program(), endpoint, d.Users[0].Key)
	text.WriteString("\nThe same product, with other profiles' tools:\n")
	for _, profile := range demoProfiles[1:] {
		fmt.Fprintf(&text, "   %-10s %s\n", profile, d.Endpoints[profile])
	}
	text.WriteString("\nCtrl-C stops the demo.\n\n")
	_, err := io.WriteString(to, text.String())
	return err
}

// program is how the user runs this program. `go run` leaves none on their PATH.
func program() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/resumegate"
	}
	return os.Args[0]
}
