package sample

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// client calls a Product as one user, and holds every API reply to the contract.
type client struct {
	t       *testing.T
	product *Product
	User
	header http.Header
}

type reply struct {
	gjson.Result
	status int
	header http.Header
	body   string
}

func open(t *testing.T, dir string) *Product {
	t.Helper()
	p, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

// seeded returns the two seeded users of a new Product, each sending their key.
func seeded(t *testing.T) (alex, sam client) {
	t.Helper()
	p := open(t, t.TempDir())
	users, err := p.Seed()
	if err != nil {
		t.Fatal(err)
	}
	return keyed(t, p, users[0]), keyed(t, p, users[1])
}

func keyed(t *testing.T, p *Product, user User) client {
	return client{t, p, user, http.Header{}}.with(keyHeader, user.Key)
}

func (c client) with(name, value string) client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

func (c client) do(method, path string, body io.Reader) reply {
	r := httptest.NewRequest(method, path, body)
	r.Header = c.header.Clone()
	w := httptest.NewRecorder()
	c.product.ServeHTTP(w, r)
	return reply{gjson.Parse(w.Body.String()), w.Code, w.Header(), w.Body.String()}
}

// try calls an operation. Its arguments fill the path, and a last one is the body or query.
func (c client) try(id string, args ...string) reply {
	c.t.Helper()
	op := contract.Operations[id]
	method, path, _ := strings.Cut(op.Route, " ")
	path = pathVariable.ReplaceAllStringFunc(path, func(string) (value string) {
		value, args = args[0], args[1:]
		return value
	})
	body := strings.Join(args, "")
	if method == http.MethodGet {
		path, body = path+"?"+body, ""
	}
	got := c.do(method, apiBase+path, strings.NewReader(body))
	if err := conforms(op, got); err != nil {
		c.t.Errorf("%s answered %d, against the document: %v\n%.300s", id, got.status, err, got.body)
	}
	return got
}

var replyValidators sync.Map

func conforms(op operation, got reply) error {
	schema := op.Reply
	switch {
	case got.status >= 400:
		schema = contract.Schemas["Error"]
	case op.File != "" && got.header.Get("Content-Type") == op.File, schema == nil && got.status == http.StatusNoContent:
		return nil
	case schema == nil || got.status != http.StatusOK:
		return fmt.Errorf("no such response")
	}
	validate, _ := replyValidators.LoadOrStore(string(schema), validatorOf(schema))
	return validate.(validator)([]byte(got.body))
}

// ok is try for a call that must succeed.
func (c client) ok(id string, args ...string) reply {
	c.t.Helper()
	got := c.try(id, args...)
	if got.status >= 300 {
		c.t.Fatalf("%s answered %d: %s", id, got.status, got.body)
	}
	return got
}

// refused checks a refusal, written as "404 NOT_FOUND".
func (c client) refused(want, id string, args ...string) {
	c.t.Helper()
	got := c.try(id, args...)
	if answer := fmt.Sprint(got.status, " ", got.Get("code")); answer != want {
		c.t.Errorf("%s %.200q answered %s, want %s: %.300s", id, args, answer, want, got.body)
	}
}

// resumeID is the id of the user's main resume.
func (c client) resumeID() string { return c.ok("listResumes", "tags=main").Get("0.id").Str }

// has checks the JSON at a gjson path of the reply.
func (r reply) has(t *testing.T, path, want string) {
	t.Helper()
	if got := r.Get(cmp.Or(path, "@this")).Raw; got != want {
		t.Errorf("%s is %s, want %s", path, got, want)
	}
}

func replace(path string, value any) string {
	return fmt.Sprintf(`{"operations":[{"op":"replace","path":%q,"value":%s}]}`, path, must(json.Marshal(value)))
}

func TestOpensAnyFolderName(t *testing.T) {
	p := open(t, t.TempDir()+"/my data?#%41")
	user, err := p.AddUser("new@example.com")
	if err != nil {
		t.Fatal(err)
	}
	keyed(t, p, user).ok("listResumes").has(t, "", "[]")
}
