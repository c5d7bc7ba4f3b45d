package main

import (
	"encoding/json"
	"fmt"
	"io"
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

func (d demo) print(to io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(to).Encode(d)
	}
	var text strings.Builder
	endpoint := d.Endpoints[demoProfiles[0]]
	fmt.Fprintf(&text, "\nThe sample product is at %s. Open a resume there, and watch it change as your assistant edits.\n\nUsers\n", d.URL)
	for _, user := range d.Users {
		fmt.Fprintf(&text, "  %s\n    password  %s\n    API key   %s\n", user.Email, user.Password, user.Key)
	}
	text.WriteString("\nMCP endpoints\n")
	for _, profile := range demoProfiles {
		fmt.Fprintf(&text, "  %-10s %s\n", profile, d.Endpoints[profile])
	}
	var hosted []string
	for _, client := range page.Clients("Resumes", endpoint) {
		if client.Hosted {
			hosted = append(hosted, client.Name)
			continue
		}
		fmt.Fprintf(&text, "\n%s\n", client.Name)
		for _, step := range client.Steps {
			fmt.Fprintf(&text, "  %s\n", step.Text)
			for line := range strings.Lines(step.Code) {
				fmt.Fprintf(&text, "    %s\n", strings.TrimRight(line, "\n"))
			}
		}
	}
	fmt.Fprintf(&text, "\n%s connect from their makers' servers, so they need a public HTTPS deployment.\nAll steps, with API keys too: %s/connect\n", strings.Join(hosted, " and "), endpoint)
	fmt.Fprintf(&text, "\nWith no client\n  resumegate mcp call --url %s --key %s list_resumes\n\nCtrl-C stops the demo.\n\n", endpoint, d.Users[0].Key)
	_, err := io.WriteString(to, text.String())
	return err
}
