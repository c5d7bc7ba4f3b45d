package products

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"
	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
)

// printer is a product in which a resume's id says what its PDF is. A key is its user's name.
func printer(w http.ResponseWriter, r *http.Request) {
	id, wantsPDF := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/resumes/"), "/pdf")
	switch {
	case r.URL.Path == "/me":
		fmt.Fprintf(w, `{"id":%q}`, r.Header.Get("X-Api-Key"))
	case id == "missing":
		w.WriteHeader(http.StatusNotFound)
	case !wantsPDF:
		fmt.Fprintf(w, `{"headline":%q}`, id)
	case id == "limited":
		w.Header().Set("Retry-After", "42")
		w.WriteHeader(http.StatusTooManyRequests)
	case id == "broken":
		fmt.Fprint(w, "%PDF-1.7\nand no more")
	case id == "enormous":
		fmt.Fprint(w, "%PDF-1.7\n", strings.Repeat(" ", 9<<20))
	default:
		// Some frameworks add a charset to every type.
		w.Header().Set("Content-Type", "application/pdf; charset=utf-8")
		document := fpdf.New("P", "mm", "A4", "")
		document.SetFont("Helvetica", "", 12)
		for page := range map[string]int{"short": 2, "long": 25}[id] {
			document.AddPage()
			document.Text(20, 297/4.0, fmt.Sprint("Sheet ", page+1))
		}
		_ = document.Output(w)
	}
}

// pictureSize decodes a JPEG that is in base64.
func pictureSize(t *testing.T, encoded string) string {
	t.Helper()
	data, _ := base64.StdEncoding.DecodeString(encoded)
	picture, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture.Bounds().Size().String()
}

// appData is what a view gives the App.
func appData(reply rig.Reply) gjson.Result { return reply.Get("result._meta.resumegate/view") }

func TestViewResume(t *testing.T) {
	t.Parallel()
	server, caddy := httptest.NewServer(http.HandlerFunc(printer)), rig.New(t)
	t.Cleanup(server.Close)
	const profile = `extends: base
keys: {identify: GET me, subject: .id}
documents:
  resume:
    read: GET resumes/{id}
    pdf: GET resumes/{id}/pdf
    warnings:
      long: {paths: [/headline], when: '. == "long"', say: Shorten it.}
`
	const private = `tools: {download: {download: "GET resumes/{id}/pdf", private: true}}`
	const gateway = "mcp_gateway {$SITE}/%s {\nupstream %s\nprofile %s\n}\n"
	caddy.Configure(fmt.Sprintf(gateway, "mcp", server.URL, caddy.Write("open.yaml", profile)) +
		fmt.Sprintf(gateway, "private", server.URL, caddy.Write("private.yaml", profile+private)))
	caddy.Start()
	ada := rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: "ada"}
	const pages = `{"pages":[{"page":1,"starts":"Sheet 1","ends":"Sheet 1","full":25},{"page":2,"starts":"Sheet 2","ends":"Sheet 2","full":25}]}`

	atMost(t, "the tool's entry", len(ada.RPC("tools/list", "{}").Get(`result.tools.#(name=="view_resume")`).Raw), 550)
	t.Run("the pictures and a link go to the App alone", func(t *testing.T) {
		reply := ada.Try("view_resume", `{"id":"short"}`)
		rig.Equal(t, "the text", reply.Text(), pages)
		rig.Equal(t, "blocks of content", reply.Get("result.content.#").Int(), 1)
		rig.Equal(t, "the second picture", pictureSize(t, strings.TrimPrefix(appData(reply).Get("pages.1.src").Str, "data:image/jpeg;base64,")), "(800,1132)")
		rig.Contains(t, rig.Do(t, http.MethodGet, appData(reply).Get("download.url").Str, "").Body, "%PDF-")
	})
	t.Run("images gives the model the pictures, and sends them once", func(t *testing.T) {
		reply := ada.Try("view_resume", `{"id":"short","images":true}`)
		rig.Equal(t, "the content", reply.Get("result.content.#.type").Raw, `["text","image","image"]`)
		rig.Equal(t, "the first picture", pictureSize(t, reply.Get("result.content.1.data").Str), "(800,1132)")
		rig.Equal(t, "the App's pages", appData(reply).Get("pages").Raw, `[{"width":800,"height":1132},{"width":800,"height":1132}]`)
	})
	t.Run("a client without Apps gets no pictures", func(t *testing.T) {
		reply := ada.RPC("tools/call", `{"name":"view_resume","arguments":{"id":"short"},"_meta":{
			"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`)
		rig.Equal(t, "the text", reply.Text(), pages)
		rig.Lacks(t, reply.Body, "resumegate/view")
	})
	t.Run("a long resume says what is left out, and has its warnings", func(t *testing.T) {
		result := ada.Call("view_resume", `{"id":"long","images":true}`)
		rig.Equal(t, "pages", result.Get("pages.#").Int(), 20)
		rig.Contains(t, result.Get("note").Str, "has 25 pages", "first 20", "only 6")
		rig.Contains(t, result.Get("warnings").Raw, "/headline", "Shorten it")
	})
	t.Run("a failure costs one call", func(t *testing.T) {
		rig.Equal(t, "a missing resume", ada.Fail("view_resume", `{"id":"missing"}`), ada.Fail("get_resume", `{"id":"missing"}`))
		for id, want := range map[string]string{"limited": "42 seconds", "broken": "damaged", "enormous": "8 MiB"} {
			rig.Contains(t, ada.Fail("view_resume", `{"id":%q}`, id), want)
			rig.Equal(t, "the call after "+id, ada.Try("view_resume", `{"id":"short"}`).Text(), pages)
		}
	})
	t.Run("the link is private where the profile's downloads are", func(t *testing.T) {
		owner := rig.Client{T: t, URL: caddy.Origin + "/private", Bearer: "ada"}
		link := appData(owner.Try("view_resume", `{"id":"short"}`)).Get("download.url").Str
		rig.Lacks(t, rig.Do(t, http.MethodGet, link, "").Body, "%PDF-")
		rig.Contains(t, rig.Do(t, http.MethodGet, link, "", "x-api-key", "ada").Body, "%PDF-")
	})
}
