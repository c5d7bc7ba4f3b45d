package clients

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/resumegate/resumegate/gateway/photo/phototest"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestAPhotoIsChosenInABrowser(t *testing.T) {
	t.Parallel()
	b, d := startBrowser(t), sampletest.Deploy(t, "")
	send := func(file []byte) {
		path := filepath.Join(t.TempDir(), "me.jpg")
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		b.do("choose", "photo", path)
		b.do("press", "Add photo")
	}
	id := resumeID(d)
	// The page's policy lets no script run.
	b.do("open", d.As(0).Call("upload_resume_photo", byID(id)).Get("url").Str)
	b.inspect("photo")
	send([]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`))
	b.see("not a JPEG, PNG or WebP")
	b.inspect("photo-wrong")
	send(make([]byte, 30<<20))
	b.see("larger than 10 MB")
	send(phototest.JPEG(400, 300, 6))
	b.see("Your photo is on your resume")
	b.do("reload")
	b.see("Your photo is on your resume")
	b.inspect("photo-done")

	b.do("open", d.Origin+"/resumes/"+id)
	b.logIn(d.Product.Users[0])
	b.see(seededHeadline)
	b.inspect("resume-with-photo")
}
