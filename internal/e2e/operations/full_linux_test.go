package operations

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestOnAFullDiskNothingIsWrittenAndRevokingWorks(t *testing.T) {
	t.Parallel()
	d := sampletest.Deploy(t, "")
	user, other := d.Product.VisitByKey(0), d.Product.VisitByKey(1)
	disconnected := other.Register(d.URL, "One").SignIn("")
	revoked, ended := user.Register(d.URL, "Two").SignIn(""), user.Register(d.URL, "Three").SignIn("")
	limit := func(size uint64) {
		if err := unix.Prlimit(d.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
	limit(5 << 20)

	// Each undo record holds the letter before it.
	id, ada := d.Product.FirstResume(), d.As(0)
	letter := func(n int) string { return strings.Repeat(fmt.Sprintf("%4d ", n), 4000) }
	ada.Call("patch_resume", `{"id":%q,"operations":[{"op":"replace","path":"/coverLetter","value":%q}]}`, id, letter(0))
	// The disk may fill between a write's two records, so that it leaves no baseline. The test operation stands in for one.
	write := func(n int) rig.Reply {
		return ada.Try("patch_resume", `{"id":%q,"operations":[{"op":"test","path":"/coverLetter","value":%q},{"op":"replace","path":"/coverLetter","value":%q}]}`,
			id, letter(n-1), letter(n))
	}
	n := 1
	for ; write(n).Succeeded(); n++ {
		if n == 550 {
			t.Fatal("the disk never filled up")
		}
	}
	rig.Contains(t, write(n).Text(), "cannot record changes")
	rig.Contains(t, d.REST(0, http.MethodGet, "/resumes/"+id, "").Get("data.coverLetter").Str, letter(n-1))

	other.Disconnect(d.URL)
	for assistant, token := range map[*rig.Assistant]string{revoked: revoked.Access, ended: ended.Refresh} {
		form := url.Values{"token": {token}, "client_id": {assistant.ID}}.Encode()
		rig.Do(t, http.MethodPost, d.URL+"/oauth/revoke", form, "Content-Type", "application/x-www-form-urlencoded").Want(t, http.StatusOK)
	}
	wantRefused := func() {
		for _, assistant := range []*rig.Assistant{disconnected, revoked, ended} {
			rig.Client{T: t, URL: d.URL, Bearer: assistant.Access}.Try("list_resumes", "{}").Want(t, http.StatusUnauthorized)
		}
	}
	wantRefused()
	d.Kill()
	d.Start()
	wantRefused()
	rig.Equal(t, "a write with room again", write(n).Succeeded(), true)
}
