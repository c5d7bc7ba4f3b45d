package clients

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// fetchPDF checks that a link gives a PDF to someone with no credential.
func fetchPDF(t *testing.T, link string) {
	t.Helper()
	response, err := http.Get(link)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); !strings.HasPrefix(string(body), "%PDF-") {
		t.Fatalf("the link gives %.200q", body)
	}
}

// showsPages checks that the App has this many pictures, and that the browser can decode them.
func (c chat) showsPages(count int) {
	c.t.Helper()
	rig.Equal(c.t, "pictures", len(c.do("pictureWidths").Get("#(>500)#").Array()), count)
}

func TestThePagesApp(t *testing.T) {
	t.Parallel()
	// A process's first view compiles PDFium. Under -race that takes longer than the client waits.
	d := sampletest.Deploy(t, "")
	d.As(0).Call("view_resume", "%s", byID(resumeID(d)))
	c := startChat(t)
	c.shared = d

	c.run("shows the model's pictures, and has the host save the file", []string{"openLinks"}, func(t *testing.T, c chat, d *sampletest.Deployment) {
		c.call("view_resume", `{"id":%q,"images":true}`, resumeID(d))
		c.showsPages(1)
		c.do("press", "Download")
		fetchPDF(t, c.do("records", "file", 1).Get("0.contents.0.uri").Str)
	})

	c.run("gives the link to copy in a host that can do nothing", []string{"openLinks", "downloadFile", "serverTools"}, func(t *testing.T, c chat, d *sampletest.Deployment) {
		rig.Contains(t, c.call("view_resume", "%s", byID("missing")), "The pages could not be shown")
		c.call("view_resume", "%s", byID(resumeID(d)))
		c.do("press", "Download")
		fetchPDF(t, c.do("value").Str)
		c.inspect("pages-link")
		c.do("skipMinutes", 60)
		c.do("press", "Download")
		c.do("see", "The link has expired")
	})

	// With -screenshots, chat-wide.png is the README's picture.
	c.run("shows an edit and then its pages", nil, func(_ *testing.T, c chat, d *sampletest.Deployment) {
		stored(d)
		d.As(0).Call("patch_resume", `{"id":%q,"operations":[{"op":"remove","path":"/content/certifications/@cert-1"}]}`, resumeID(d))
		c.do("say", "user", "Tailor my resume for the staff role in payments.")
		c.call("patch_resume", tailoring, resumeID(d))
		c.do("say", "assistant", "Done. The headline now names payments, and PostgreSQL leads your skills. I left out Spanish, which the role does not ask for. Press Undo if you would rather keep it as it was.")
		c.do("say", "user", "How does it look?")
		c.call("view_resume", "%s", byID(resumeID(d)))
		c.showsPages(1)
		c.inspect("chat")
	})

	// This comes last, since it deletes the resume.
	c.run("shows the pages, and downloads them even after the link has expired", nil, func(t *testing.T, c chat, d *sampletest.Deployment) {
		rig.Contains(t, c.call("view_resume", "%s", byID(resumeID(d))), "1 page", "% full")
		c.showsPages(1)
		c.inspect("pages")
		c.do("press", "Download")
		first := c.do("records", "link", 1).Get("0.url").Str
		fetchPDF(t, first)
		rig.Equal(t, "calls for a link that is still good", c.do("records", "call", 0).Raw, "[]")

		d.As(0).Call("patch_resume", `{"id":%q,"operations":[{"op":"replace","path":"/content/summary","value":%q}]}`, resumeID(d), strings.Repeat("<p>A line.</p>", 80))
		c.do("skipMinutes", 60)
		c.do("press", "Download")
		second := c.do("records", "link", 2).Get("1.url").Str
		rig.Equal(t, "the link is new", second != first, true)
		fetchPDF(t, second)
		c.showsPages(3)
		c.inspect("pages-three")
		c.do("press", "Page 3")
		c.shows(".zoomed figcaption", c.do("texts", "figure:last-child figcaption").Raw)
		c.inspect("pages-zoomed")

		d.REST(0, http.MethodDelete, "/resumes/"+resumeID(d), "")
		c.do("press", "Download")
		c.do("see", "The PDF could not be downloaded")
	})
}
