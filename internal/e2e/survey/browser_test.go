package survey

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

// browser calls a product as its editor would, and keeps a network log.
type browser struct {
	t      *testing.T
	origin string
	user   *rig.Visitor
	// headers go with every later request, as names and values.
	headers []string
	// sanitized leaves out what Chrome's default export does.
	sanitized bool
	entries   []record
}

func newBrowser(t *testing.T, origin string) *browser {
	return &browser{t: t, origin: origin, user: rig.Visit(t)}
}

// do makes a request such as "GET /path", whose body is formatted as by Sprintf.
func (b *browser) do(operation, body string, values ...any) gjson.Result {
	b.t.Helper()
	method, path, _ := strings.Cut(operation, " ")
	body = fmt.Sprintf(body, values...)
	sent := http.Header{}
	for _, cookie := range b.user.Cookies(b.origin + path) {
		sent.Add("Cookie", cookie.String())
	}
	for i := 0; i < len(b.headers); i += 2 {
		sent.Set(b.headers[i], b.headers[i+1])
	}
	reply := b.user.Do(method, b.origin+path, body, b.headers...)
	pairs := func(header http.Header) (list []record) {
		for name, values := range header {
			for _, value := range values {
				if !b.sanitized || name != "Authorization" && !strings.HasSuffix(name, "Cookie") {
					list = append(list, record{"name": strings.ToLower(name), "value": value})
				}
			}
		}
		return list
	}
	b.entries = append(b.entries, record{
		"request":  record{"method": method, "url": b.origin + path, "headers": pairs(sent), "postData": record{"mimeType": "application/json", "text": body}},
		"response": record{"status": reply.Status, "headers": pairs(reply.Header), "content": record{"text": reply.Body}},
	})
	return gjson.Parse(reply.Body)
}

// save writes the log to product.har in a folder.
func (b *browser) save(folder string) {
	b.t.Helper()
	log, err := json.Marshal(record{"log": record{"entries": b.entries}})
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "product.har"), log, 0o600)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}

// draft runs `mcp init` on the log, checks that it tells none of these secrets, and returns the path of the draft in another folder.
func (b *browser) draft(secrets ...string) string {
	b.t.Helper()
	folder := b.t.TempDir()
	b.save(folder)
	var notes strings.Builder
	command := rig.Command(b.t, folder, "mcp", "init", "--har", "product.har")
	command.Stderr = &notes
	profile, err := command.Output()
	b.t.Logf("%s\n%s", profile, &notes)
	path := filepath.Join(b.t.TempDir(), "draft.yaml")
	if err == nil {
		err = os.WriteFile(path, profile, 0o600)
	}
	if err != nil {
		b.t.Fatal(err)
	}
	rig.Contains(b.t, notes.String(), "Seen:", "upstream "+b.origin+"\n")
	rig.Lacks(b.t, string(profile)+notes.String(), append(secrets, ownerEmail, userPassword, "Northwind", "REDACTED")...)
	return path
}
