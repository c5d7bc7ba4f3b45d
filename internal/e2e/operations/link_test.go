package operations

import (
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// link makes a link to the first user's resume, and returns where this node serves it.
func (n *node) link(bearer string) string {
	n.t.Helper()
	link := n.with(bearer).Call("download_resume_pdf", `{"id":%q}`, n.product.FirstResume()).Get("url").Str
	rig.Contains(n.t, link, publicURL+"/files/")
	return n.local(link)
}

func TestLinkIsAnInertAttachment(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n := startNode(t, product)
	link := n.link(product.Users[0].Key)
	file := rig.Do(t, "GET", link, "").Want(t, http.StatusOK)
	rig.Equal(t, "the start of the file", file.Body[:5], "%PDF-")
	for name, want := range map[string]string{
		"Content-Type": "application/pdf", "Content-Disposition": "attachment; filename=", "X-Content-Type-Options": "nosniff",
		"Content-Security-Policy": "sandbox", "Cache-Control": "no-store", "Referrer-Policy": "no-referrer",
	} {
		rig.Contains(t, file.Header.Get(name), want)
	}
	for _, unknown := range []string{link + "x", link[:len(link)-1], n.local(publicURL + "/files/x"), n.local(publicURL + "/files/")} {
		rig.Do(t, "GET", unknown, "").Want(t, http.StatusNotFound)
	}

	// A page, which begins to arrive before the product has ended it, and never is whole.
	arrived := make(chan struct{})
	intercept(product, func(w http.ResponseWriter, r *http.Request) bool {
		if path.Base(r.URL.Path) != "pdf" {
			return false
		}
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Set-Cookie", "session=1")
		_, _ = io.WriteString(w, strings.Repeat("<p>", 100_000))
		select {
		case <-arrived:
		case <-r.Context().Done():
		}
		panic(http.ErrAbortHandler)
	})
	response, err := http.Get(link)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	close(arrived)
	rig.Equal(t, "a page's type", response.Header.Get("Content-Type"), "application/octet-stream")
	rig.Equal(t, "the product's cookie", response.Header.Get("Set-Cookie"), "")
	if _, err := io.Copy(io.Discard, response.Body); err == nil {
		t.Error("half a file was passed off as the whole")
	}
	n.as(0).Call("list_resumes", `{}`)
	rig.Lacks(t, n.Log(), path.Base(link)[:40], product.Users[0].Key)
}

func TestLinkDiesWithItsCredential(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n := startNode(t, product)
	form := url.Values{"email": {product.Users[0].Email}, "password": {product.Users[0].Password}}
	login := rig.Do(t, "POST", "http://"+product.Address+"/login", form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	session, _, _ := strings.Cut(login.Header.Get("Set-Cookie"), ";")
	made := rig.Do(t, "POST", product.API+"/keys", `{"name":"Short-lived"}`, "Cookie", session).Want(t, http.StatusOK)
	product.Users[0].Key = made.Get("key").Str

	user := signIn(t, n)
	byGrant, byKey := n.link(user.Access), n.link(product.Users[0].Key)
	rig.Do(t, "GET", byGrant, "").Want(t, http.StatusOK)
	user.Disconnect(publicURL)
	rig.Do(t, "GET", byGrant, "").Want(t, http.StatusNotFound)

	byGrant = n.link(signIn(t, n).Access)
	rig.Do(t, "GET", byKey, "").Want(t, http.StatusOK)
	product.REST(0, "DELETE", "/keys/"+made.Get("id").Str, "").Want(t, http.StatusNoContent)
	rig.Do(t, "GET", byKey, "").Want(t, http.StatusNotFound)
	rig.Do(t, "GET", byGrant, "").Want(t, http.StatusNotFound)
}

func TestPrivateLinkOpensOnlyWithItsCredential(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n := newNode(t, product, "profile private.yaml")
	n.Write("private.yaml", "extends: standard\ntools:\n  download_resume_pdf: {private: true}\n")
	n.Start()
	key := product.Users[0].Key
	link := n.link(key)
	for _, stranger := range []string{"", "sample_wrong", product.Users[1].Key, signIn(t, n).Access} {
		rig.Do(t, "GET", link, "", "x-api-key", stranger).Want(t, http.StatusUnauthorized)
	}
	rig.Do(t, "GET", link, "", "x-api-key", key).Want(t, http.StatusOK)
	rig.Do(t, "GET", link, "", "Authorization", "Bearer "+key).Want(t, http.StatusOK)
}
