package source_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/gateway/document/source/sourcetest"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

// fataler is what *testing.T and *rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// inProcess calls a handler with no network. The header Hang-Up in its reply breaks the connection.
type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	if h.ServeHTTP(recorder, r); recorder.Header().Get("Hang-Up") != "" {
		return nil, errors.New("the connection broke")
	}
	return recorder.Result(), nil
}

// openTree opens the resume "1" of a product that this section of a profile describes.
func openTree(t fataler, product http.Handler, documents string) source.Document {
	t.Helper()
	profile, err := config.Parse("p.yaml", []byte(documents))
	if err != nil {
		t.Fatalf("%v", err)
	}
	client := upstream.New(upstream.Options{Base: &url.URL{Scheme: "http", Host: "product.test"}, Transport: inProcess{product}})
	api, err := source.New("resume", profile.Documents[0], client, openapi.Inline)
	if err != nil {
		t.Fatalf("%v", err)
	}
	document, err := api.Open(func(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
		return client.Do(ctx, request, nil)
	}, "1")
	if err != nil {
		t.Fatalf("%v", err)
	}
	return document
}

// edited applies lines of "op path [value, or the path to move to]", split by semicolons.
func edited(body, lines string) (string, error) {
	editor := patch.Editor{Document: body, IDKey: "id"}
	for line := range strings.SplitSeq(lines, "; ") {
		words := append(strings.SplitN(line, " ", 3), "null")
		text := fmt.Sprintf(`{"op":%q,"path":%q,"value":%s}`, words[0], words[1], words[2])
		if words[0] == "move" {
			text = fmt.Sprintf(`{"op":"move","from":%q,"path":%q}`, words[1], words[2])
		}
		op, err := patch.Parse(text)
		if err == nil {
			err = editor.Apply(op)
		}
		if err != nil {
			return "", err
		}
	}
	return editor.Document, nil
}

func changeOf(t fataler, document source.Document, lines string) source.Change {
	t.Helper()
	base, err := document.Load(context.Background(), nil, nil)
	if err != nil {
		t.Fatalf("%v", err)
	}
	body, err := edited(base.Body, lines)
	if err != nil {
		t.Fatalf("%s: %v", lines, err)
	}
	return source.Change{Base: base, Body: body}
}

var idMember = regexp.MustCompile(`"id":\d+,|,"id":\d+`)

func sameButForIDs(a, b string) bool {
	return rawjson.Equal(idMember.ReplaceAllString(a, ""), idMember.ReplaceAllString(b, ""))
}

// The product's jobs are 1, 4 and 7, each followed by its two highlights. Its skills are 10 and 11.
func TestAChangeBecomesTheFewestCalls(t *testing.T) {
	for lines, want := range map[string]string{
		`replace /name "A"`:                                "PUT",
		`replace /contact/city "Paris"`:                    "PUT /contact",
		`replace /jobs/1/title "T"; add /jobs/1/town "X"`:  "PUT /jobs/4",
		`replace /jobs/1/highlights/0/text "T"`:            "PUT /jobs/4/highlights/5",
		`remove /skills/0/name; add /skills/0/level 1`:     "PATCH /skills/10",
		`remove /jobs/0; replace /jobs/0/title "T"`:        "PUT /jobs/4, DELETE /jobs/1",
		`move /jobs/0 /jobs/2`:                             "PUT /jobs/1",
		`move /jobs/0 /jobs/1`:                             "PUT /jobs/4, PUT /jobs/1",
		`add /jobs/2 {"title":"T","highlights":[]}`:        "PUT /jobs/7, POST /jobs, PUT /jobs/12",
		`add /jobs/- {"highlights":[{"text":"a"}],"a":1}`:  "POST /jobs, POST /jobs/12/highlights",
		`move /jobs/0/highlights/0 /jobs/0/highlights/1`:   "PUT /jobs/1/highlights/order",
		`move /jobs/0/highlights/0 /jobs/1/highlights/-`:   "POST /jobs/4/highlights, DELETE /jobs/1/highlights/2",
		`replace /jobs/0/highlights/0 {"text":"New text"}`: "POST /jobs/1/highlights, PUT /jobs/1/highlights/order, DELETE /jobs/1/highlights/2",
	} {
		product := sourcetest.New(3)
		document := openTree(t, product, sourcetest.Documents)
		change := changeOf(t, document, lines)
		result := document.Save(t.Context(), change)
		if reads, writes := product.Calls(); result.Status != source.Saved || writes != want || reads != 6 || !sameButForIDs(product.Document(), change.Body) {
			t.Errorf("%s: %+v after %d reads and %s, want %s\n%s", lines, result, reads, writes, want, product.Document())
		}
	}
}

func TestAChangeWithNoCallIsRefusedBeforeAnyCall(t *testing.T) {
	documents := strings.Replace(sourcetest.Documents, "    write:", "    #", 1) + "        delete: none\n        send: 'if .item.name == \"x\" then error(\"No x.\") else .item end'\n"
	for lines, want := range map[string]string{
		`replace /name "A"`:          "/name The product has no call to change this.",
		`remove /skills/0`:           "/skills/@10 The product has no call to remove this.",
		`remove /contact`:            "/contact The product has no call to remove this.",
		`move /skills/0 /skills/1`:   "/skills The product has no call to change the order",
		`replace /skills 1`:          "/skills It must be an array.",
		`add /skills/- "Go"`:         "/skills Each of its items must be an object.",
		`add /skills/- {"name":"x"}`: "/skills/2 No x.",
		`replace /jobs/0/highlights [` + strings.Repeat("{},", 247) + "{}]": "needs 251 calls to the product, and the limit is 250",
	} {
		product := sourcetest.New(3)
		document := openTree(t, product, documents)
		result := document.Save(t.Context(), changeOf(t, document, `replace /jobs/0/title "T"; `+lines))
		refusal, _ := errors.AsType[*source.Refusal](result.Err)
		if _, writes := product.Calls(); refusal == nil || !strings.Contains(refusal.Path.String()+" "+refusal.Message, want) || writes != "" {
			t.Errorf("%.40s: %+v after %q, want %s", lines, refusal, writes, want)
		}
	}
}

func TestAReadIsWholeOrFails(t *testing.T) {
	product := sourcetest.New(120)
	document := openTree(t, product, sourcetest.Documents)
	if snapshot, err := document.Load(t.Context(), nil, nil); err != nil || !rawjson.Equal(snapshot.Body, product.Document()) {
		t.Fatalf("got %v, %v", snapshot, err)
	}
	for reply, want := range map[string]string{
		"500":                 "reading /jobs/@4/highlights failed",
		"404":                 "did not find /jobs/@4/highlights",
		`{"error":"no"}`:      "does not hold /jobs/*/highlights",
		`[{"text":"a"}]`:      `has no "id"`,
		`[{"id":1},{"id":1}]`: "twice",
		`<html></html>`:       "other than JSON",
	} {
		product.Intercept(func(w http.ResponseWriter, r *http.Request, product http.HandlerFunc) {
			if !strings.HasSuffix(r.URL.Path, "/4/highlights") {
				product(w, r)
			} else if status, err := strconv.Atoi(reply); err == nil {
				w.WriteHeader(status)
			} else {
				fmt.Fprint(w, reply)
			}
		})
		if snapshot, err := document.Load(t.Context(), nil, nil); snapshot != nil || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", reply, err, want)
		}
	}

	product = sourcetest.New(1000)
	_, err := openTree(t, product, sourcetest.Documents).Load(t.Context(), nil, nil)
	if reads, _ := product.Calls(); !strings.Contains(fmt.Sprint(err), "limit of 1000 requests") || reads != 22 {
		t.Errorf("got %v after %d reads", err, reads)
	}
}

func TestIDsFillVariablesFromTheRight(t *testing.T) {
	var last atomic.Value
	product := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body strings.Builder
		if r.Method != http.MethodGet {
			_ = r.Write(&body)
			_, sent, _ := strings.Cut(body.String(), "\r\n\r\n")
			last.Store(strings.TrimSpace(r.Method + " " + r.URL.RequestURI() + " " + sent))
		}
		fmt.Fprint(w, `{"jobs":[{"id":"a/b","notes":[{"id":7,"text":"x"}]}],"id":8}`)
	})
	const update, remove, add = `replace /jobs/0/notes/0/text "y"`, "remove /jobs/0/notes/0", `add /jobs/0/notes/- {"id":3,"text":"y"}`
	for _, c := range [][3]string{
		{"path: 'cvs/{a}/jobs/{b}/notes/'", update, `PUT /cvs/1/jobs/a%2Fb/notes/7/ {"id":7,"text":"y"}`},
		{"path: 'notes?job={id}'", add, `POST /notes?job=a%2Fb {"text":"y"}`},
		{"path: 'notes?job={id}'", remove, `DELETE /notes/7`},
		{"delete: 'DELETE cvs/{document}/notes?id={id}'", remove, `DELETE /cvs/1/notes?id=7`},
		{"update: {operation: 'POST cvs/{document}/jobs/{parent}/note', send: .id}", update, `POST /cvs/1/jobs/a%2Fb/note 7`},
		{"delete: {operation: POST forget, send: '[.document, .parent, .id]'}", remove, `POST /forget ["1","a/b",7]`},
		{"path: notes, send: '{note: .item}'", add, `POST /notes {"note":{"text":"y"}}`},
		{"path: notes, update_only: [text]", add, `PUT /notes/8 {"id":8,"text":"y"}`},
	} {
		document := openTree(t, product, "documents: {cv: {read: 'GET cvs/{id}', children: {/jobs: {embedded: true}, /jobs/*/notes: {embedded: true, "+c[0]+"}}}}")
		if result := document.Save(t.Context(), changeOf(t, document, c[1])); result.Status != source.Saved || last.Load() != c[2] {
			t.Errorf("%s: %+v after %s, want %s", c[0], result, last.Load(), c[2])
		}
	}
}
