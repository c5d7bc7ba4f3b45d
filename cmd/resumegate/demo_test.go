package main

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample"
)

func TestMain(m *testing.M) {
	rig.Main()
	os.Exit(m.Run())
}

func startDemo(t *testing.T, args ...string) (running demo, stop func()) {
	t.Helper()
	command := rig.Command(t, t.TempDir(), append([]string{"demo", "--json"}, args...)...)
	output, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("the demo did not start", err)
	}
	t.Cleanup(func() { _ = command.Process.Kill() })
	line, _ := bufio.NewReader(output).ReadBytes('\n')
	if err := json.Unmarshal(line, &running); err != nil {
		t.Fatalf("%q: %v", line, err)
	}
	return running, func() {
		_ = command.Process.Signal(os.Interrupt)
		rig.Equal(t, "the exit", command.Wait(), nil)
	}
}

func TestDemo(t *testing.T) {
	data := t.TempDir() + "/with space"
	running, stop := startDemo(t, "--listen", "127.0.0.1:0", "--data", data)
	rig.Equal(t, "users", len(running.Users), 2)
	key := running.Users[0].Key
	for _, profile := range demoProfiles {
		rig.Equal(t, profile, rig.Client{T: t, URL: running.Endpoints[profile], Bearer: key}.RPC("tools/list", "{}").Get("result.tools.#").Int() > 5, true)
	}
	id := rig.Client{T: t, URL: running.Endpoints["standard"], Bearer: key}.Call("create_resume", `{"name":"Kept"}`).Get("id").Str

	for address, want := range map[string]string{strings.TrimPrefix(running.URL, "http://"): "choose another address", "0.0.0.0:0": "loopback only"} {
		output, _ := rig.Command(t, t.TempDir(), "demo", "--listen", address).CombinedOutput()
		rig.Contains(t, string(output), want)
	}
	stop()
	first := running.Users[0]
	running, stop = startDemo(t, "--listen", "127.0.0.1:0", "--data", data)
	rig.Equal(t, "the first user after a restart", running.Users[0], first)
	rig.Equal(t, "after a restart", rig.Do(t, http.MethodGet, running.API+"/resumes/"+id, "", "x-api-key", key).Get("name").Str, "Kept")
	stop()
}

func TestTheDemoSaysHowToConnect(t *testing.T) {
	var text strings.Builder
	if err := newDemo("http://127.0.0.1:8080", []sample.User{{Email: "alex@example.com", Password: "word", Key: "sample_key"}}).print(&text, false); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, text.String(), "claude mcp add", "codex mcp add", "Cursor", "ChatGPT", "http://127.0.0.1:8080/cvgen/mcp", "alex@example.com", "sample_key")
}

func TestTheDemosCaddyfileFiltersKeysFromItsLog(t *testing.T) {
	caddy := rig.New(t)
	endpoints := map[string]string{}
	for _, profile := range demoProfiles {
		endpoints[profile] = caddy.Origin + "/" + profile
	}
	caddy.Write("Caddyfile", demo{Endpoints: endpoints}.caddyfile("127.0.0.1:8080", "127.0.0.1:3000", caddy.Dir))
	adapted, err := caddy.Command("adapt", "--config", "Caddyfile").Output()
	if err != nil {
		t.Fatal(err)
	}
	rig.Equal(t, "the filter", rig.Reply{Body: string(adapted)}.Get(`logging.logs.default.encoder.fields.request>headers>X-Api-Key.filter`).Str, "delete")
}
