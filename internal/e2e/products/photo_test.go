package products

import (
	"net/http"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/gateway/photo/phototest"
	"github.com/resumegate/resumegate/internal/rig"
)

func postPhoto(t testing.TB, link string, file []byte) rig.Reply {
	t.Helper()
	body, contentType := phototest.Form(file)
	return rig.Do(t, http.MethodPost, link, body, "Content-Type", contentType)
}

// printedPhoto returns the first JPEG in a resume's PDF, or nothing.
func printedPhoto(c rig.Client, id string) []byte {
	pdf := rig.Do(c.T, http.MethodGet, c.Call("download_resume_pdf", `{"id":%q}`, id).Get("url").Str, "").Want(c.T, http.StatusOK).Body
	if at := strings.Index(pdf, "stream\n\xff\xd8\xff"); at >= 0 {
		return []byte(pdf[at+len("stream\n"):])
	}
	return nil
}

func (w tour) addAPhoto(id string) {
	link := w.Call("upload_resume_photo", `{"id":%q}`, id).Get("url").Str
	postPhoto(w.T, link, phototest.JPEG(400, 300, 6)).Want(w.T, http.StatusSeeOther)
	rig.Equal(w.T, "the mark on the printed photo", phototest.RedCorner(printedPhoto(w.Client, id)), "top right")
}

func TestLiveReactiveResumePrintsAPhoto(t *testing.T) {
	l := startLive(t)
	id := l.keep(l.Call("create_resume", `{"name":"Photo"}`))
	l.Call("read_resume", `{"id":%q}`, id)
	l.Call("apply_resume_patch", operation(id, "replace", "/picture/hidden", "true"))
	link := l.Call("upload_resume_photo", `{"id":%q}`, id).Get("url").Str
	whole := phototest.PNG(900, 900)
	rig.Contains(t, postPhoto(t, link, whole[:len(whole)/2]).Body, "try another file")

	postPhoto(t, link, phototest.JPEG(4032, 3024, 6)).Want(t, http.StatusSeeOther)
	picture := l.stored(id).Get("data.picture")
	_, file, _ := strings.Cut(picture.Get("url").Str, "/api/")
	defer rig.Do(t, http.MethodPost, l.api+"/storage/deleteFile", `{"filename":"`+file+`"}`, "x-api-key", l.Bearer)
	rig.Equal(t, "hidden", picture.Get("hidden").Raw, "false")
	rig.Equal(t, "the mark on the printed photo", phototest.RedCorner(printedPhoto(l.Client, id)), "top right")
}
