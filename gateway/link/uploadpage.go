package link

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/photo"
	"github.com/resumegate/resumegate/gateway/upstream"
)

// maxViews is how often an upload link's form can be opened. Each may cost an upstream call.
const maxViews = 60

var uploadPage = page.Parse(templates, "upload.html")

// showUpload answers a GET with the form or, once that has taken its photo, says so.
func (l *Links) showUpload(w http.ResponseWriter, r *http.Request, token string, to target) error {
	if to.Taken != "" {
		l.writeDone(w, to)
		return nil
	}
	if err := l.count(r.Context(), keyOf(token)+"/views", maxViews, uploadLife); err != nil {
		return err
	}
	if _, err := l.maker(r.Context(), to); err != nil {
		return err
	}
	l.writeForm(w, http.StatusOK, token, to, "")
	return nil
}

func (l *Links) writeDone(w http.ResponseWriter, to target) {
	l.options.Site.WriteMessage(w, http.StatusOK, page.Message{
		Title: "Your photo is on your " + to.Upload.Noun,
		Text:  "You can close this page and go back to your assistant. To use another photo, ask it for a new link.",
	})
}

func (l *Links) writeForm(w http.ResponseWriter, status int, token string, to target, problem string) {
	uploadPage.Write(w, status, l.options.Site, struct{ Noun, Product, Action, Accept, Limit, Problem string }{
		to.Upload.Noun, l.options.Site.Name, l.addressOf(token), strings.Join(photo.MediaTypes, ","), megabytes(to.Upload.MaxBytes), problem,
	})
}

func megabytes(bytes int) string { return fmt.Sprintf("%g MB", float64(bytes)/1e6) }

// refuseUpload says why no photo was added. Where the link still works, it shows the form again.
func (l *Links) refuseUpload(w http.ResponseWriter, token string, to target, err error) {
	again := func(status int, problem string) { l.writeForm(w, status, token, to, problem) }
	end := func(status int, title, text string) {
		l.options.Site.WriteMessage(w, status, page.Message{Title: title, Text: text})
	}
	fault, _ := errors.AsType[*upstream.Error](err)
	refused, isRefused := errors.AsType[Refused](err)
	tooLarge, _ := errors.AsType[*http.MaxBytesError](err)
	switch limit, busy := limitIn(err), inflight.Refusal(err); {
	case errors.Is(err, errNotRecorded):
		l.writeDone(w, to)
	case errors.Is(err, errOtherFile):
		end(http.StatusGone, "This link has already taken a photo", "The one that you just chose was not added. To use it, ask your assistant for a new link.")
	case errors.Is(err, errUsedUp):
		end(http.StatusGone, "This link is used up", "It has been tried too often. Ask your assistant for a new one.")
	case isEnded(err):
		l.refuse(w, err)
	case busy != nil:
		busy.SetHeaders(w.Header())
		again(busy.Status, "There are too many requests right now. Wait a moment, then try again.")
	case limit != nil:
		again(http.StatusTooManyRequests, "There are too many requests right now. Wait "+limit.Announce(w.Header())+", then try again.")
	case tooLarge != nil:
		again(http.StatusRequestEntityTooLarge, "That file is larger than "+megabytes(to.Upload.MaxBytes)+". Choose a smaller one.")
	case errors.Is(err, os.ErrDeadlineExceeded):
		again(http.StatusRequestTimeout, "The file took too long to arrive. Try a smaller one, or a faster connection.")
	case errors.Is(err, errNoFile):
		again(http.StatusBadRequest, "No file arrived. Choose a photo, and try again.")
	case errors.Is(err, photo.ErrNotAPhoto), errors.Is(err, photo.ErrTooLarge), errors.Is(err, photo.ErrTooCostly):
		again(http.StatusUnprocessableEntity, err.Error())
	case isRefused:
		again(http.StatusConflict, "The photo was not added. "+string(refused))
	case fault != nil && fault.Status == http.StatusNotFound:
		again(http.StatusNotFound, "The photo was not added. This "+to.Upload.Noun+" may have been deleted.")
	case fault != nil && fault.Status/100 == 4:
		again(fault.Status, "The photo was not added. "+fault.Message)
	default:
		// A write with no clear answer may have landed. The audit line has the cause.
		again(http.StatusBadGateway, l.options.Site.Name+" did not confirm that it has the photo. Try again in a moment, or try another file.")
	}
}
