package link

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/upstream"
)

// maxOpens is how often a link can be opened. Each costs an upstream call.
const maxOpens = 20

// ServeHTTP answers the link that the path ends in. A download is streamed.
func (l *Links) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token := path.Base(r.URL.Path)
	to, err := l.open(r.Context(), token)
	if err == nil && to.Upload != nil {
		l.serveUpload(w, r, token, to)
		return
	}
	inflight.TimeBody(w, r, maxForm)
	if err != nil {
		inflight.SkipBody(w, r)
		l.refuse(w, err)
		return
	}
	// Only a private link's page has a form to post.
	if r.Method != http.MethodGet && r.Method != http.MethodHead && (r.Method != http.MethodPost || to.Opener == "") {
		w.Header().Set("Allow", "GET, HEAD")
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	// Check the opener first, so that a stranger uses up neither the link nor its user's quota.
	if to.Opener != "" && !l.admit(w, r, to) {
		return
	}
	hold, err := inflight.Users.Admit(to.User)
	if err != nil {
		l.refuse(w, err)
		return
	}
	defer hold.Release()
	// The upstream has its usual time to begin, and the link's life to finish.
	ctx, cancel := context.WithTimeout(inflight.With(r.Context(), hold), life)
	defer cancel()
	slow := time.AfterFunc(l.options.Timeout, cancel)
	response, err := l.fetch(ctx, token, to)
	slow.Stop()
	if err != nil {
		l.refuse(w, err)
		return
	}
	defer response.Body.Close()
	setDownloadHeaders(w.Header(), response)
	if r.Method == http.MethodHead {
		return
	}
	if err := inflight.Copy(w, response.Body); err != nil {
		// Ending normally would pass off half a file as the whole.
		panic(http.ErrAbortHandler)
	}
}

// fetch starts the download that a link stands for.
func (l *Links) fetch(ctx context.Context, token string, to target) (*http.Response, error) {
	if err := l.count(ctx, keyOf(token), maxOpens, life); err != nil {
		return nil, err
	}
	maker, err := l.maker(ctx, to)
	if err != nil {
		return nil, err
	}
	response, err := l.options.Upstream.Open(ctx, maker, to.Request)
	return response, l.denied(ctx, maker, err)
}

// refuse shows the page for an error on the way to a file.
func (l *Links) refuse(w http.ResponseWriter, err error) {
	fault, _ := errors.AsType[*upstream.Error](err)
	switch limit, busy := limitIn(err), inflight.Refusal(err); {
	case busy != nil:
		busy.SetHeaders(w.Header())
		page.Error(w, busy.Status, "Too busy right now", "Wait a moment, then try again.")
	case errors.Is(err, errUsedUp):
		page.Error(w, http.StatusGone, "This link is used up", fmt.Sprintf("A link opens %d times. Ask your assistant for a new one.", maxOpens))
	case limit != nil:
		page.Error(w, http.StatusTooManyRequests, "Too many requests", "Wait "+limit.Announce(w.Header())+", then ask your assistant for a new link.")
	case isEnded(err):
		page.Error(w, http.StatusNotFound, "This link has expired", "Ask your assistant for a new one.")
	case fault != nil && fault.Status/100 == 4:
		page.Error(w, fault.Status, "The file is not available", fault.Message)
	case fault != nil:
		l.options.Logger.Warn("a download failed", "error", fault.ForLog())
		page.Error(w, http.StatusBadGateway, "The file could not be fetched", fault.Message)
	default:
		l.options.Logger.Warn("a download failed", "error", err)
		page.Error(w, http.StatusServiceUnavailable, "The file could not be fetched", "Try again in a moment.")
	}
}

// redirect answers a posted form, so that a reload does not post it again.
func redirect(w http.ResponseWriter, r *http.Request, address string) {
	page.SetSecurityHeaders(w)
	http.Redirect(w, r, address, http.StatusSeeOther)
}

// safeTypes are the media types that a browser will not run, even from a script or
// style tag. Office documents count too.
var safeTypes = []string{"application/pdf", "application/zip", "application/json", "application/msword", "application/rtf", "text/plain", "text/csv", "image/png", "image/jpeg", "image/webp"}

// setDownloadHeaders makes the file a download that cannot run in the product's origin.
func setDownloadHeaders(header http.Header, response *http.Response) {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if !slices.Contains(safeTypes, mediaType) && !strings.HasPrefix(mediaType, "application/vnd.openxmlformats-officedocument.") {
		mediaType = "application/octet-stream"
	}
	name := "download"
	if _, given, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition")); given["filename"] != "" {
		name = path.Base(strings.ReplaceAll(given["filename"], `\`, "/"))
	} else if extensions, _ := mime.ExtensionsByType(mediaType); len(extensions) == 1 {
		name += extensions[0]
	}
	header.Set("Content-Type", mediaType)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	if response.ContentLength >= 0 {
		header.Set("Content-Length", strconv.FormatInt(response.ContentLength, 10))
	}
}
