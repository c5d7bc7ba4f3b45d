package upstream_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func TestAReplyIsReadAsServersSendIt(t *testing.T) {
	const name, refusal = `"José"`, `{"message":"José"}`
	for what, c := range map[string]struct {
		method, label, coding string
		status                int
		body, want            string
	}{
		"byte-order mark":    {"GET", "application/json", "", 200, "\ufeff" + name, name},
		"Latin-1":            {"GET", "text/plain;charset=ISO-8859-1", "", 200, "Jos\xe9", "José"},
		"mislabelled UTF-8":  {"GET", "application/json; charset=ISO-8859-1", "", 200, name, name},
		"UTF-16":             {"GET", "application/json; charset=utf-16", "", 200, "\xff\xfe\"\x00\xe9\x00\"\x00", `"é"`},
		"gzip":               {"GET", "application/json", "gzip", 200, zipped(name), name},
		"gzip of nothing":    {"GET", "application/json", "gzip", 204, "", ""},
		"gzip cut short":     {"GET", "application/json", "gzip", 200, zipped(name)[:20], "The connection to the product broke before its reply was complete."},
		"gzip past a limit":  {"GET", "application/json", "gzip", 200, zipped(strings.Repeat(" ", upstream.MaxReply+1)), "The product's reply is larger than the limit of 8 MiB."},
		"another coding":     {"GET", "application/json", "br", 200, "x", "The product's reply is compressed with something other than gzip. The operator should turn that off."},
		"a refusal":          {"GET", "application/json", "gzip", 400, zipped("\ufeff" + refusal), "The product refused the request (HTTP 400): José."},
		"a refusal unread":   {"GET", "application/json", "br", 400, "x", "The product refused the request (HTTP 400)."},
		"HEAD":               {"HEAD", "application/json", "", 200, name, ""},
		"HEAD of large file": {"HEAD", "application/pdf", "", 200, "", ""},
	} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.label)
			w.Header().Set("Content-Encoding", c.coding)
			if c.label == "application/pdf" {
				w.Header().Set("Content-Length", "99999999")
			}
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		server.EnableHTTP2 = true
		server.StartTLS()
		base, _ := url.Parse(server.URL)
		transport := server.Client().Transport.(*http.Transport)
		transport.DisableCompression = true // As in Caddy.
		reply, err := upstream.New(upstream.Options{Base: base, Transport: transport}).Do(t.Context(), openapi.Request{Method: c.method}, nil)
		if err != nil && err.Error() != c.want || err == nil && string(reply.Body) != c.want {
			t.Errorf("%s: got %+v, %v; want %s", what, reply, err, c.want)
		}
		server.Close()
	}
}
