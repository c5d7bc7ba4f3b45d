package clients

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/need"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

var revisions = []string{"2025-11-25", "2026-07-28"}

// leftOut gives the reason for each of the suite's server scenarios that the
// gateway is not held to. Every other one must pass.
var leftOut = map[string][]string{
	"needs a fixture that answers with an image, audio, a blob or several blocks; a profile's answers are text": {
		"tools-call-image", "tools-call-audio", "tools-call-embedded-resource", "tools-call-mixed-content",
		"resources-read-binary", "prompts-get-with-image",
	},
	"needs a fixture tool that sends logs or progress; a reply is one JSON body": {
		"tools-call-with-logging", "tools-call-with-progress",
	},
	"needs a fixture that asks the client for input; no tool or prompt does": {
		"tools-call-sampling", "tools-call-elicitation", "elicitation-sep1034-defaults", "elicitation-sep1330-enums",
		"input-required-result-basic-elicitation", "input-required-result-basic-sampling", "input-required-result-basic-list-roots",
		"input-required-result-request-state", "input-required-result-multiple-input-requests", "input-required-result-multi-round",
		"input-required-result-missing-input-response", "input-required-result-non-tool-request", "input-required-result-result-type",
		"input-required-result-tampered-state", "input-required-result-capability-check", "input-required-result-ignore-extra-params",
		"input-required-result-validate-input",
	},
	"needs a fixture tool whose schema has $defs, $anchor and conditions; published schemas are narrowed to what every client takes": {
		"json-schema-2020-12",
	},
	"needs a fixture tool with x-mcp-header, which no published schema has": {"http-custom-header-server-validation"},
	"needs resources.subscribe, which is not advertised":                    {"resources-subscribe", "resources-unsubscribe"},
	"needs a session, which is not offered":                                 {"server-session-lifecycle", "server-sse-polling", "server-sse-multiple-streams@2025-11-25"},
	"needs the skills extension, which is not advertised": {
		"sep-2640-skills-directory", "sep-2640-skills-enumeration", "sep-2640-skills-manifest",
	},
	"needs the tasks extension, which is not advertised": {
		"tasks-lifecycle", "tasks-capability-negotiation", "tasks-wire-fields", "tasks-request-state-removal", "tasks-mrtr-input",
		"tasks-request-headers", "tasks-dispatch-and-envelope", "tasks-status-notifications", "tasks-required-task-error", "tasks-mrtr-composition",
	},
}

// leftOutChecks does the same for single checks of a scenario that is run.
var leftOutChecks = map[string][]string{
	"needs a fixture tool that requires a capability of the client; no tool does": {
		"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400",
	},
	"needs listChanged, which is not advertised": {
		"sep-2575-server-sends-prompts-list-changed-on-subscription", "sep-2575-server-sends-tools-list-changed-on-subscription",
	},
}

func reasonFor(reasons map[string][]string, name string) string {
	for reason, names := range reasons {
		if slices.Contains(names, name) {
			return reason
		}
	}
	return ""
}

func suite(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	return node(t, append([]string{"--import", "./patience.mjs", "node_modules/@modelcontextprotocol/conformance/dist/index.js"}, args...)...)
}

var scenarioLine = regexp.MustCompile(`(?m)^ +- (\S+) \[(.+)\]$`)

// scenarios returns the suite's scenarios of one kind, each with its revisions.
func scenarios(t *testing.T, kind string) map[string]string {
	t.Helper()
	output, err := suite(t, "list", "--"+kind).Output()
	listed := map[string]string{}
	for _, match := range scenarioLine.FindAllStringSubmatch(string(output), -1) {
		listed[match[1]] = match[2]
	}
	if len(listed) == 0 {
		t.Fatalf("the suite lists no %s scenario: %v\n%s", kind, err, output)
	}
	return listed
}

// requirePass judges the results that the suite saved for a scenario. A warning fails too.
func requirePass(t *testing.T, results, scenario string) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(results, "*"+scenario+"-2*", "checks.json")) // The pattern is well formed.
	if len(files) != 1 {
		t.Fatalf("the scenario is neither run nor listed as left out: its results are %v", files)
	}
	var checks []struct {
		ID, Status, ErrorMessage string
		Details                  json.RawMessage
	}
	if err := json.Unmarshal([]byte(readFile(files[0])), &checks); err != nil {
		t.Fatal(err)
	}
	passed := 0
	for _, check := range checks {
		switch reason := reasonFor(leftOutChecks, check.ID); {
		case check.Status == "SUCCESS":
			passed++
		case reason != "":
			t.Logf("%s %s", check.ID, reason)
		case check.Status != "INFO":
			t.Errorf("%s: %s: %s %s", check.ID, check.Status, check.ErrorMessage, check.Details)
		}
	}
	if passed == 0 {
		t.Error("no check passed")
	}
}

// serveFixtures returns the URL of a gateway with the profile fixtures.yaml.
func serveFixtures(t *testing.T) string {
	t.Helper()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/broken" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		fmt.Fprintf(w, `{"id":%q}`, filepath.Base(r.URL.Path))
	}))
	t.Cleanup(api.Close)
	caddy := rig.New(t)
	caddy.Write("fixtures.yaml", readFile("testdata/fixtures.yaml"))
	// The suite sends no credential.
	caddy.Configure("request_header x-api-key any\nmcp_gateway {$SITE}/mcp {\nupstream " + api.URL + "\nprofile fixtures.yaml\nstrict_versions\n}")
	caddy.Start()
	return caddy.Origin + "/mcp"
}

func TestConformance(t *testing.T) {
	t.Parallel()
	listed, url := scenarios(t, "server"), serveFixtures(t)
	for _, names := range leftOut {
		for _, name := range names {
			if name, _, _ = strings.Cut(name, "@"); listed[name] == "" {
				t.Errorf("%s is left out, but the suite has no such scenario", name)
			}
		}
	}
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) {
			results := t.TempDir()
			// Its exit status counts the scenarios left out too.
			err := suite(t, "server", "--url", url, "--suite", "all", "--spec-version", revision, "--output-dir", results).Run()
			if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
				t.Fatal(err)
			}
			for name, applies := range listed {
				if !strings.Contains(applies, revision) && applies != "extension" {
					continue
				}
				if reason := reasonFor(leftOut, name) + reasonFor(leftOut, name+"@"+revision); reason != "" {
					t.Logf("left out: %s %s", name, reason)
					continue
				}
				t.Run(name, func(t *testing.T) { requirePass(t, results, name) })
			}
		})
	}
}

func TestAuthorizationConformance(t *testing.T) {
	t.Parallel()
	listed, b := scenarios(t, "authorization"), startBrowser(t)
	for _, revision := range revisions {
		d, results := sampletest.Deploy(t, "oauth server {\nclient suite {\nredirect_uris http://127.0.0.1/callback\n}\n}"), t.TempDir()
		_, port, _ := net.SplitHostPort(need.FreeAddress(t))
		command := suite(t, "authorization", "--url", d.URL, "--resource", d.URL, "--client-id", "suite",
			"--port", port, "--spec-version", revision, "--output-dir", results)
		output, err := command.StdoutPipe()
		if err = errors.Join(err, command.Start()); err != nil {
			t.Fatal(err)
		}
		var printed strings.Builder
		for lines := bufio.NewScanner(io.TeeReader(output, &printed)); lines.Scan(); {
			if strings.HasPrefix(lines.Text(), d.URL+"/oauth/authorize?") {
				b.do("open", lines.Text())
				b.pasteKey(d.Product.Users[0].Key)
				b.do("press", "Allow")
			}
		}
		if err := command.Wait(); err != nil {
			t.Errorf("the suite: %v\n%s", err, &printed)
		}
		for name := range listed {
			t.Run(revision+"/"+name, func(t *testing.T) { requirePass(t, results, name) })
		}
	}
}
