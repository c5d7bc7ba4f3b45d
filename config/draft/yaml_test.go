package draft_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/internal/rawjson"
)

func TestTheDocumentsTextStaysText(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "\r", "\u0085", "\u2028", "\x1b", "\t", " ", "#", ": ", "'", `"`, `\`, `\(1)`, "&a", "*a", "{", "[", ",", "~", "/", "%", "é", "😀", "\nextends: x\n",
	}), 1, 5)
	rapid.Check(t, func(t *rapid.T) {
		odd := strings.Join(pieces.Draw(t, "pieces"), "")
		quoted := func(before string) string {
			raw, _ := json.Marshal(before + odd)
			return strings.ReplaceAll(string(raw), "\u0085", `\u0085`)
		}
		html := object(quoted("about") + ": {type: string, format: html}")
		reply := object("id: " + text + ", " + quoted("data") + ": " + html)
		page := object(quoted("rows") + ": " + array(record))
		d := profileOf(t, "info: {title: "+quoted("T")+"}\n"+api(
			"'/cvs/{id}': {get: {operationId: "+quoted("read")+", "+replies(reply)+"}}",
			"/cvs: {get: {"+replies(page)+"}}",
			"/other: {get: {operationId: "+quoted("other")+"}}",
			"/login: {post: {operationId: "+quoted("login")+"}}",
		), "me")

		r := d.resume()
		if r.Read != "read"+odd || d.Extends != "base" || !slices.Equal(d.Tools.Names(), []string{"list_resumes", "get_resume", "search_resumes", "diff_resumes", "get_resume_schema", "undo_resume_edit"}) ||
			len(r.HTML) != 1 || !strings.HasSuffix(r.HTML[0], rawjson.Pointer{"about" + odd}.String()) {
			t.Fatalf("got\n%s", d.YAML)
		}
		if _, err := d.doc.Schema(r.Schema.Ref); err != nil {
			t.Fatal(err)
		}
		entries, err := r.List.Items.JSON(t.Context(), expr.Decode([]byte("{"+quoted("rows")+`:[{"id":"1","title":"A"}]}`)), expr.Vars{})
		if err != nil || string(entries) != `[{"id":"1","title":"A"}]` {
			t.Fatalf("got %s, %v", entries, err)
		}
		if notes := strings.Join(slices.Concat(d.Guessed, d.Missing), " "); strings.ContainsFunc(notes, unicode.IsControl) {
			t.Fatalf("a note holds a control character: %q", notes)
		}
	})
}
