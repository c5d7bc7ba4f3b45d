package turn

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// These tests run on synctest's clock, so the times that they compare are exact and take none.

var byPath = Route{Path: "/api/resumes/{id}"}

type product func(http.ResponseWriter, *http.Request)

func (p product) ServeHTTP(w http.ResponseWriter, r *http.Request) error {
	p(w, r)
	return nil
}

func readAll(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }

func newEditor(t testing.TB, routes ...Route) *Editor {
	e := NewEditor(store.OpenBolt(filepath.Join(t.TempDir(), "store")), &url.URL{Scheme: "http", Host: t.Name(), Path: "/backend"})
	e.SetRoutes(routes)
	return e
}

func put(body io.Reader) *http.Request {
	return httptest.NewRequest(http.MethodPut, "/api/resumes/7", body)
}

// pass returns how long a request took.
func pass(e *Editor, r *http.Request, next product) time.Duration {
	began := time.Now()
	_ = e.Pass(httptest.NewRecorder(), r, r.URL, next)
	return time.Since(began)
}

// take takes the turn at document 7, and returns how long that took.
func take(t *testing.T, e *Editor) (*Turn, time.Duration) {
	t.Helper()
	began, turn := time.Now(), e.Lines().For("7")
	if err := turn.Take(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(turn.Release)
	return turn, time.Since(began)
}

func TestWhichRequestsWaitForAWrite(t *testing.T) {
	const form, parts = "application/x-www-form-urlencoded", "multipart/form-data; boundary=b"
	byQuery, byBody := Route{Path: "/rest/v1/cvs", Query: "id", QueryPrefix: "eq."}, Route{Path: "/api/cvs/update", Body: rawjson.Pointer{"cv"}}
	multipart := func(id string) string {
		return "--b\r\nContent-Disposition: form-data; name=photo; filename=a\r\n\r\n7\r\n--b\r\nContent-Disposition: form-data; name=cv\r\n\r\n" + id + "\r\n--b--\r\n"
	}
	for _, c := range []struct {
		route                      Route
		request, contentType, body string
		waits                      bool
	}{
		{byPath, "PUT /api/resumes/7", "", "", true},
		{byPath, "DELETE /resumes/007/", "", "", true},
		{byPath, "POST /app/v2/Resumes//%37?a=b", "", "", true},
		{byPath, "GET /api/resumes/7", "", "", false},
		{byPath, "PUT /api/resumes/8", "", "", false},
		{byPath, "PUT /api/myresumes/7", "", "", false},
		{byPath, "POST /api/resumes/7/export", "", "", false},
		{Route{Path: "/resumes/{id}.json"}, "PUT /resumes/7.json", "", "", true},
		{Route{Path: "/resumes/{id}/jobs/{other}"}, "PUT /resumes/8/jobs/7", "", "", false},
		{Route{Path: "/api/jobs/{other}"}, "PUT /api/jobs/3", "", "", true},
		{Route{Path: "/api/resume"}, "PUT /resume", "", "", true},
		{Route{Path: "/backend/resume"}, "PUT /api/resume", "", "", true},
		{byQuery, "PATCH /db/cvs?id=eq.7", "", "", true},
		{byQuery, "PATCH /db/cvs?id=eq.8", "", "", false},
		{byQuery, "PATCH /db/cvs?id=in.(7,8)", "", "", true},
		{byBody, "PUT /api/users/update", "", `{"cv":7}`, false},
		{byBody, "PUT /api/cvs/update", "", `{"cv": 7}`, true},
		{byBody, "PUT /api/cvs/update", "", `{"cv": "8"}`, false},
		{byBody, "PUT /api/cvs/update", "", `{"cv": [`, true},
		{byBody, "PUT /api/cvs/update", form, "a=%&cv=7", true},
		{byBody, "PUT /api/cvs/update", form, "cv=8", false},
		{byBody, "PUT /api/cvs/update", parts, multipart("7"), true},
		{byBody, "PUT /api/cvs/update", parts, multipart("8"), false},
		{byBody, "PUT /api/cvs/update", "multipart/form-data", "--", true},
		{Route{Path: "/save", Body: rawjson.Pointer{"cv", "id"}}, "PUT /save", parts, multipart(`{"id":8}`), false},
		{Route{}, "POST /anything", "", "", true},
	} {
		synctest.Test(t, func(t *testing.T) {
			e := newEditor(t, c.route)
			turn, _ := take(t, e)
			method, target, _ := strings.Cut(c.request, " ")
			r := httptest.NewRequest(method, target, strings.NewReader(c.body))
			r.Header.Set("Content-Type", c.contentType)
			took := pass(e, r, readAll)
			if took != map[bool]time.Duration{true: maxWait}[c.waits] || turn.Overtaken(t.Context()) != c.waits {
				t.Errorf("%+v waited for %v", c, took)
			}
		})
	}
}

func TestABodyArrivesAsItWasSentAndEndsInItsTurn(t *testing.T) {
	errCut := errors.New("cut short")
	for name, c := range map[string]struct {
		size         int
		expect, full bool
		err          error
	}{
		"small": {size: 10}, "too large": {size: maxBody + 100_000}, "cut short": {size: 10, err: errCut},
		"no room": {size: 5000, full: true}, "expect": {size: 5000, expect: true}, "one byte": {size: 1, expect: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			e, sent := newEditor(t, byPath), strings.Repeat("0123456789", c.size)[:c.size]
			source := strings.NewReader(sent)
			r := put(iotest.DataErrReader(source))
			if c.err != nil {
				r = put(io.MultiReader(source, iotest.ErrReader(c.err)))
			}
			if c.expect {
				r.Header.Set("Expect", "100-continue")
			}
			if c.full {
				for hold, err := inflight.Anonymous.Admit(auth.Address(r)); err == nil; hold, err = inflight.Anonymous.Admit(auth.Address(r)) {
					defer hold.Release()
				}
			}
			turn, _ := take(t, e)
			released := time.Now().Add(time.Second)
			defer func() {
				time.Sleep(time.Second)
				turn.Release()
				time.Sleep(time.Minute)
			}()
			go pass(e, r, func(_ http.ResponseWriter, r *http.Request) {
				if (c.expect || c.full) && source.Len() != c.size {
					t.Errorf("%s: the body was read before the product asked for it", name)
				}
				got := make([]byte, c.size)
				_, _ = io.ReadFull(r.Body, got)
				if c.err == nil && time.Now().Before(released) {
					t.Errorf("%s: the product had the whole body during the write", name)
				}
				if rest, err := io.ReadAll(r.Body); string(got)+string(rest) != sent || !errors.Is(err, c.err) || r.ContentLength != -1 {
					t.Errorf("%s: the body was changed, or ended with %v", name, err)
				}
			})
		})
	}
}

func TestHowLongASaveHoldsUpAWrite(t *testing.T) {
	for name, c := range map[string]struct {
		slowBody, expect, hangUp bool
		answerAfter, want        time.Duration
	}{
		"a body that never ends":             {slowBody: true},
		"the same, when it is streamed":      {slowBody: true, expect: true},
		"a reply that is read slowly":        {},
		"a product that is slow to answer":   {answerAfter: 3 * time.Second, want: 3 * time.Second},
		"the same, after its client hung up": {answerAfter: 3 * time.Second, want: 3 * time.Second, hangUp: true},
		"a product that does not answer":     {answerAfter: time.Minute, want: maxHold},
	} {
		synctest.Test(t, func(t *testing.T) {
			e := newEditor(t, byPath)
			body, client := io.Pipe()
			if !c.slowBody {
				client.Close()
			}
			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			r := put(io.MultiReader(strings.NewReader("{}"), body)).WithContext(ctx)
			if c.expect {
				r.Header.Set("Expect", "100-continue")
			}
			go pass(e, r, func(w http.ResponseWriter, r *http.Request) {
				readAll(w, r)
				select {
				case <-time.After(c.answerAfter):
					w.WriteHeader(http.StatusOK)
					<-t.Context().Done()
				case <-r.Context().Done():
				}
			})
			if synctest.Wait(); c.hangUp {
				hangUp()
			}
			turn, took := take(t, e)
			if took < c.want || took > c.want*11/10 {
				t.Errorf("%s: the write waited for %v, want %v", name, took, c.want)
			}
			turn.Release()
			client.Close()
			time.Sleep(time.Hour)
		})
	}
}

func TestAFloodOfSavesDoesNotStarveAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const answerAfter = 200 * time.Millisecond
		e := newEditor(t, byPath)
		for i := range 3000 {
			time.AfterFunc(time.Duration(i)*time.Millisecond, func() {
				pass(e, put(nil), func(http.ResponseWriter, *http.Request) { time.Sleep(answerAfter) })
			})
		}
		time.Sleep(time.Second)
		turn, took := take(t, e)
		if took > 2*answerAfter || turn.Overtaken(t.Context()) {
			t.Errorf("the write waited for %v, or was overtaken", took)
		}
		turn.Release()
		time.Sleep(time.Minute)
	})
}

// brokenStore fails to join a line, after a time in which it heeds no context.
type brokenStore struct {
	store.Store
	after time.Duration
}

func (s brokenStore) Join(context.Context, store.Ticket) (store.Standing, error) {
	time.Sleep(s.after)
	return store.Standing{}, errors.New("the store is down")
}

func TestASaveGoesAheadWhateverTheStoreDoes(t *testing.T) {
	for _, after := range []time.Duration{0, time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			e, arrived := newEditor(t, byPath), false
			e.lines.store = brokenStore{e.lines.store, after}
			// The request passes two gateways, as on a site that has two.
			took := pass(e, put(nil), func(_ http.ResponseWriter, r *http.Request) {
				pass(e, r, func(http.ResponseWriter, *http.Request) { arrived = true })
			})
			if !arrived || took != min(after, maxWait) {
				t.Errorf("the save took %v, and arrived is %v", took, arrived)
			}
			time.Sleep(time.Hour)
		})
	}
}

// BenchmarkPass shows what the gateway adds to a request that it passes on, with a bbolt store.
func BenchmarkPass(b *testing.B) {
	e := newEditor(b, byPath, Route{Path: "/api/cvs/update", Body: rawjson.Pointer{"id"}})
	body := `{"text":"` + strings.Repeat("a", 10_000) + `","id":7}`
	for _, c := range [][3]string{
		{"a read", "GET", "/api/resumes/7"}, {"another write", "POST", "/api/jobs/7"},
		{"a save, id in the path", "PUT", "/api/resumes/7"}, {"a save, id in the body", "PUT", "/api/cvs/update"},
	} {
		b.Run(c[0], func(b *testing.B) {
			source, w := strings.NewReader(body), httptest.NewRecorder()
			r := httptest.NewRequest(c[1], c[2], source)
			b.ReportAllocs()
			for b.Loop() {
				source.Reset(body)
				_ = e.Pass(w, r, r.URL, product(func(http.ResponseWriter, *http.Request) {}))
			}
		})
	}
}
