package operations

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/resumegate/resumegate/gateway/photo/phototest"
	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// photoLink makes an upload link for the first user's resume, and returns where this node serves it.
func (n *node) photoLink(bearer string) string {
	n.t.Helper()
	return n.local(n.with(bearer).Call("upload_resume_photo", `{"id":%q}`, n.product.FirstResume()).Get("url").Str)
}

func (n *node) postPhoto(link string, file []byte) rig.Reply {
	n.t.Helper()
	body, contentType := phototest.Form(file)
	return rig.Do(n.t, http.MethodPost, link, body, "Content-Type", contentType)
}

// countPhotos counts the files that reach a product.
func countPhotos(product *sampletest.Product) *atomic.Int64 {
	var count atomic.Int64
	intercept(product, func(_ http.ResponseWriter, r *http.Request) bool {
		if path.Base(r.URL.Path) == "photos" {
			count.Add(1)
		}
		return false
	})
	return &count
}

func TestAnUploadLinkTakesOnePhoto(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n, sent, resume := startNode(t, product), countPhotos(product), "/resumes/"+product.FirstResume()
	n.as(0).Call("get_resume", `{"id":%q}`, product.FirstResume())
	link := n.photoLink(product.Users[0].Key)
	const mark = "a comment inside the photo"
	file := append(phototest.PNG(300, 200), mark...)

	// None of these uses the link up.
	rig.Do(t, http.MethodHead, link, "").Want(t, http.StatusOK)
	rig.Contains(t, rig.Do(t, http.MethodGet, link, "").Want(t, http.StatusOK).Body, "up to 10 MB")
	rig.Contains(t, n.postPhoto(link, []byte(`<svg onload="alert(1)"/>`)).Want(t, http.StatusUnprocessableEntity).Body, "not a JPEG", "<form")
	rig.Contains(t, n.postPhoto(link, nil).Want(t, http.StatusBadRequest).Body, "No file arrived")
	rig.Do(t, http.MethodPost, link, "{}").Want(t, http.StatusBadRequest)
	rig.Contains(t, n.postPhoto(link, append(file, make([]byte, 10_000_001-len(file))...)).Want(t, http.StatusRequestEntityTooLarge).Body, "larger than 10 MB")
	product.REST(0, http.MethodPost, resume+"/lock", `{"isLocked":true}`)
	rig.Contains(t, n.postPhoto(link, file).Want(t, http.StatusConflict).Body, "is locked")
	rig.Contains(t, n.as(0).Fail("upload_resume_photo", `{"id":%q}`, product.FirstResume()), "is locked")
	product.REST(0, http.MethodPost, resume+"/lock", `{"isLocked":false}`)
	rig.Equal(t, "files that reached the product", sent.Load(), 0)

	// The assistant has not seen this photo, which the user's choice replaces all the same.
	product.REST(0, http.MethodPatch, resume, `{"operations":[{"op":"add","path":"/content/basics/photo","value":"/photos/old"}]}`).Want(t, http.StatusOK)
	var clicks sync.WaitGroup
	for range 3 {
		clicks.Go(func() { rig.Equal(t, "a click's status", n.postPhoto(link, file).Status, http.StatusSeeOther) })
	}
	clicks.Wait()
	rig.Contains(t, rig.Do(t, http.MethodGet, link, "").Want(t, http.StatusOK).Body, "Your photo is on your resume")
	rig.Contains(t, n.postPhoto(link, phototest.PNG(9, 9)).Want(t, http.StatusGone).Body, "was not added")
	rig.Equal(t, "files that reached the product", sent.Load(), 1)
	stored := rig.Do(t, http.MethodGet, "http://"+product.Address+product.REST(0, http.MethodGet, resume, "").Get("data.content.basics.photo").Str, "")
	rig.Equal(t, "the stored photo's mark", phototest.RedCorner([]byte(stored.Body)), "top left")

	events := rig.Do(t, http.MethodGet, n.local(publicURL+"/events"), "", "x-api-key", product.Users[0].Key)
	rig.Equal(t, "events", events.Get("items.#.type").Raw, `["resume.updated"]`)
	var uploads []string
	for _, line := range n.logged("call") {
		if line.Get("method").Str == "upload" && line.Get("document_id").Str == product.FirstResume() {
			uploads = append(uploads, line.Get("tool").Str+" "+line.Get("outcome").Str)
		}
	}
	rig.Equal(t, "audit lines", strings.Join(uploads, ", "), "upload_resume_photo patch_refused, upload_resume_photo ok")
	rig.Search(t, n.Dir, map[string]string{"photo": mark, "file name": "me at the seaside", "link": link})
}

func TestAnUploadLinkNeedsALiveCredentialThatMayWrite(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n, sent := startNode(t, product), countPhotos(product)
	rig.Contains(t, n.as(1).Fail("upload_resume_photo", `{"id":%q}`, product.FirstResume()), "Not found")
	user := signIn(t, n)

	link := n.photoLink(user.Access)
	rig.Do(t, http.MethodGet, link, "").Want(t, http.StatusOK)
	user.Disconnect(publicURL)
	rig.Contains(t, rig.Do(t, http.MethodGet, link, "").Want(t, http.StatusNotFound).Body, "expired")
	n.postPhoto(link, phototest.PNG(9, 9)).Want(t, http.StatusNotFound)
	rig.Equal(t, "files that reached the product", sent.Load(), 0)

	reader := n.with(user.Register(publicURL, "Reader").SignIn("resumes:read").Access)
	rig.Equal(t, "a reader gets a link", reader.Try("upload_resume_photo", `{"id":%q}`, product.FirstResume()).Succeeded(), false)
}

func TestASlowUploadIsTimedOut(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n := startNode(t, product)
	link := n.photoLink(product.Users[0].Key)
	connection, err := net.Dial("tcp", strings.TrimPrefix(n.Origin, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	body, contentType := phototest.Form(bytes.Repeat([]byte("x"), 1000))
	fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s",
		strings.TrimPrefix(link, n.Origin), connection.RemoteAddr(), contentType, len(body), body[:500])
	// The stalled sender does not hold up the link.
	n.postPhoto(link, phototest.PNG(9, 9)).Want(t, http.StatusSeeOther)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	rig.Contains(t, string(page), "took too long")
}
