package link

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/photo"
	"github.com/resumegate/resumegate/gateway/secret"
)

const (
	// uploadLife leaves time to find or take a photo.
	uploadLife = 15 * time.Minute
	// formOverhead is what a form may hold beside its file.
	formOverhead = 8 << 10
)

// Upload is what an upload link is for: one photo, for one document.
type Upload struct {
	// Tool made the link and gets the photo. Withdrawing its Scope ends the link.
	Tool  string `json:"tool"`
	Scope string `json:"scope"`
	// Noun is what the page calls the document.
	Noun       string `json:"noun"`
	DocumentID string `json:"document_id"`
	MaxBytes   int    `json:"max_bytes"`
}

// Receiver puts a photo into the document that an Upload names, as the caller who made its link.
type Receiver func(w http.ResponseWriter, r *http.Request, maker *auth.Caller, to Upload, file photo.Photo) error

// Refused is a Receiver's error that the user is shown as it is.
type Refused string

func (r Refused) Error() string { return string(r) }

// ErrWithdrawn is a Receiver's error for a link whose tool is no longer offered to its maker.
var ErrWithdrawn = errors.New("the link's tool is no longer offered")

var (
	errNoFile    = errors.New("the form holds no file, or was cut short")
	errOtherFile = errors.New("the link has taken another file")
)

// MakeUpload returns {url, expiresAt} for a page that takes one photo.
func (l *Links) MakeUpload(ctx context.Context, caller *auth.Caller, upload Upload) (json.RawMessage, error) {
	to := target{Ticket: caller.Ticket, User: caller.User, Scopes: []string{upload.Scope}, Upload: &upload}
	return l.create(ctx, caller, to, uploadLife, "Give the user this link. It takes one photo, and nothing changes until they have chosen it.")
}

// serveUpload shows an upload link's form, and takes its file. Only a photo that
// gets into the document uses the link up, so a GET or a wrong file does not.
func (l *Links) serveUpload(w http.ResponseWriter, r *http.Request, token string, to target) {
	// No body that is left unread may hold the connection.
	inflight.TimeBody(w, r, formOverhead)
	var err error
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		err = l.showUpload(w, r, token, to)
	case http.MethodPost:
		if err = l.takeUpload(w, r, token, to); err == nil {
			redirect(w, r, l.addressOf(token))
		}
	default:
		w.Header().Set("Allow", "GET, HEAD, POST")
		w.WriteHeader(http.StatusMethodNotAllowed)
	}
	if err != nil {
		inflight.SkipBody(w, r)
		l.refuseUpload(w, token, to, err)
	}
}

func (l *Links) takeUpload(w http.ResponseWriter, r *http.Request, token string, to target) error {
	hold, err := inflight.Users.Admit(to.User)
	if err != nil {
		return err
	}
	defer hold.Release()
	r = r.WithContext(inflight.With(r.Context(), hold))
	if err := l.count(r.Context(), keyOf(token), maxOpens, uploadLife); err != nil {
		return err
	}
	data, err := readFile(w, r, to.Upload.MaxBytes)
	if err != nil {
		return err
	}
	// A double click sends the file twice. The second waits here, and finds it taken.
	release, err := l.options.Store.Lock(r.Context(), keyOf(token), time.Minute)
	if err != nil {
		return err
	}
	defer release()
	if to, err = l.open(r.Context(), token); err != nil {
		return err
	}
	hash := secret.Hash(string(data))
	if to.Taken == hash {
		return nil
	} else if to.Taken != "" {
		return errOtherFile
	}
	// This comes after the waits, so that a key that was revoked meanwhile sends nothing.
	maker, err := l.maker(r.Context(), to)
	if err != nil {
		return err
	}
	file, err := photo.Read(r.Context(), data)
	if err != nil {
		return err
	}
	if err := l.options.Receive(w, r, maker, *to.Upload, file); err != nil {
		return l.denied(r.Context(), maker, err)
	}
	// The link stays for a while only to say that it is done, and so keeps no credential.
	done := target{Upload: to.Upload, User: to.User, Taken: hash}
	if err := l.put(context.WithoutCancel(r.Context()), token, done, time.Now().Add(life)); err != nil {
		return errNotRecorded
	}
	return nil
}

var errNotRecorded = errors.New("the photo was added, but its link could not be ended")

// readFile returns the first file of a posted form. It is held in memory only.
func readFile(w http.ResponseWriter, r *http.Request, limit int) ([]byte, error) {
	tooLarge := &http.MaxBytesError{Limit: int64(limit)}
	if r.ContentLength > int64(limit+formOverhead) {
		return nil, tooLarge
	}
	inflight.TimeBody(w, r, int64(limit+formOverhead))
	r.Body = http.MaxBytesReader(w, r.Body, int64(limit+formOverhead))
	form, err := r.MultipartReader()
	if err != nil {
		return nil, errNoFile
	}
	part, err := form.NextPart()
	var data []byte
	if err == nil {
		data, err = inflight.From(r.Context()).ReadAll(r.Context(), nil, part, limit)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || len(data) > limit {
		return nil, tooLarge
	} else if err != nil || len(data) == 0 {
		return nil, errors.Join(errNoFile, err)
	}
	// The end of the form is read too, which ends the time limit on the body.
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		return nil, errors.Join(errNoFile, err)
	}
	return data, nil
}
