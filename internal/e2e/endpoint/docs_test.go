package endpoint

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/internal/rig"
)

var (
	fenced       = regexp.MustCompile("(?ms)^```(caddyfile|yaml)\n(.*?)^```")
	variable     = regexp.MustCompile(`\{env\.(\w+)\}`)
	profileFile  = regexp.MustCompile(`profile (\S+\.yaml)`)
	upstreamLine = regexp.MustCompile(`(?m)^upstream `)
	relativeLink = regexp.MustCompile(`(?:\]\(|<img src=")([^)":#]*)(?:#([^)"]*))?[)"]`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
)

// pages returns the text of each page of the manual, by its path.
func pages(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../../*.md")
	docs, _ := filepath.Glob("../../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(top, docs...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// wholeCaddyfile completes an example that shows only some lines of an mcp_gateway block.
func wholeCaddyfile(example string) string {
	if strings.Contains(example, "mcp_gateway") || strings.HasPrefix(example, "{") {
		return example
	}
	if !upstreamLine.MatchString(example) {
		example += "upstream http://127.0.0.1:3000/api/v1\n"
	}
	return "resumes.example.com {\nmcp_gateway https://resumes.example.com/mcp {\n" + example + "}\n}\n"
}

func TestWhatTheDocsShowLoads(t *testing.T) {
	t.Parallel()
	loaded := map[string]int{}
	for path, text := range pages(t) {
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			if loaded[block[1]]++; block[1] == "yaml" {
				if _, err := config.Parse(path, []byte(block[2])); err != nil {
					t.Errorf("%v\n%s", err, block[2])
				}
				continue
			}
			caddy := rig.New(t)
			caddy.Write("Caddyfile", wholeCaddyfile(block[2]))
			for _, file := range profileFile.FindAllStringSubmatch(block[2], -1) {
				profile := "extends: standard\n"
				if strings.Contains(block[2], "login oidc") {
					profile += "login: {type: provider}"
				}
				caddy.Write(file[1], profile)
			}
			caddy.Env = []string{"RESUMEGATE_PASSWORD=for a product with no accounts"}
			for _, name := range variable.FindAllStringSubmatch(block[2], -1) {
				value := strings.Repeat("s", 32)
				if strings.Contains(name[1], "REDIS_URL") {
					value = "redis://127.0.0.1:1"
				}
				caddy.Env = append(caddy.Env, name[1]+"="+value)
			}
			// An active health check starts as soon as it is provisioned, and would dial the example's hosts.
			command := "validate"
			if strings.Contains(block[2], "health_uri") {
				command = "adapt"
			}
			if output, err := caddy.Command(command, "--config", "Caddyfile").CombinedOutput(); err != nil {
				t.Errorf("%s:\n%s\n%s", path, block[2], output)
			}
		}
	}
	rig.Equal(t, "examples were found", loaded["caddyfile"] > 5 && loaded["yaml"] > 1, true)
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	texts := pages(t)
	for path, text := range texts {
		for _, link := range relativeLink.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			found := err == nil && link[2] == ""
			for _, title := range heading.FindAllStringSubmatch(texts[target], -1) {
				found = found || strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == link[2]
			}
			rig.Equal(t, path+" "+link[0], found, true)
		}
	}
}
