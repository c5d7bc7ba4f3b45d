package document

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

// listing returns a world, and a session whose upstream lists count documents and gets each from load.
func listing(t *testing.T, count int, load func(ctx context.Context, id int) (string, error)) (*world, Session) {
	p := forms["operations"]()
	p.spec.List = &config.List{Operation: "GET docs"}
	w := newWorld(t, p)
	session := w.session("me")
	session.Do = func(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
		if id, err := strconv.Atoi(path.Base(request.Path)); err == nil {
			body, err := load(ctx, id)
			return &upstream.Reply{Status: 200, Body: []byte(`{"data":` + body + `}`)}, err
		}
		entries := make([]string, count)
		for i := range entries {
			entries[i] = fmt.Sprintf(`{"id":%d,"title":"CV %[1]d"}`, i)
		}
		return &upstream.Reply{Status: 200, Body: []byte(rawjson.Array(entries))}, nil
	}
	return w, session
}

func TestSearchGoesOnPastWhatItCannotRead(t *testing.T) {
	w, session := listing(t, 6, func(_ context.Context, id int) (string, error) {
		return []string{`{"a":"Go"}`, ``, `{"a":"Go"}`, `{"a":"C"}`, ``, `{"b":"go on"}`}[id],
			map[int]error{1: &upstream.Error{Status: 500, Message: "It failed."}, 4: errors.New("dial 10.0.0.1")}[id]
	})
	got, err := w.kind.Search(t.Context(), session, "go")
	const want = `{"resumes":[{"id":"0","title":"CV 0","matches":{"/a":"Go"}},{"id":"2","title":"CV 2","sameMatchesAs":"0"},{"id":"5","title":"CV 5","matches":{"/b":"go on"}}],` +
		`"searched":4,"unreadable":[{"id":"1","title":"CV 1","error":"It failed."},{"id":"4","title":"CV 4","error":"Read it to see why."}]}`
	if string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSearchAndDiffSayWhichBoundTheyMet(t *testing.T) {
	w, session := listing(t, 80, func(_ context.Context, id int) (string, error) {
		return "[" + strings.Repeat(fmt.Sprintf(`"some more words of text in number %d",`, id), 400) + "0]", nil
	})
	got, _ := w.kind.Search(t.Context(), session, "text")
	w.contains(string(got), `"searched":50`, "Only the first 50", `"more":385`, `{"id":"49","title":"CV 49","more":400}`, "longer query")
	diff, _ := w.kind.Diff(t.Context(), session, "1", "2")
	w.contains(string(diff), "more changes are past the limit", "too many changed items")
	if len(got) > maxReport+5000 || len(diff) > maxReport+1000 {
		t.Errorf("they take %d and %d bytes", len(got), len(diff))
	}
}

func TestASearchForACommonWordListsTheBestFewFieldsOfEach(t *testing.T) {
	w, session := listing(t, 5, func(_ context.Context, id int) (string, error) {
		return `["Community",` + strings.Repeat(fmt.Sprintf(`"the community chose Unity for game number %d",`, id), 20) + "0]", nil
	})
	got, _ := w.kind.Search(t.Context(), session, "unity")
	resumes := gjson.GetBytes(got, "resumes").Array()
	if len(got) > minSearchBytes || len(resumes) != 5 || strings.Contains(string(got), "Community") {
		t.Errorf("%d bytes: %s", len(got), got)
	}
	for i, resume := range resumes {
		w.contains(resume.Get("matches./1").Raw, "chose Unity for game")
		if shown := resume.Get("matches|@keys|#").Int(); shown < 2 || shown+resume.Get("more").Int() != 21 {
			t.Errorf("resume %d: %s", i, resume)
		}
	}
}

func TestSearchStops(t *testing.T) {
	var loads, atOnce atomic.Int32
	var fault error
	w, session := listing(t, 40, func(ctx context.Context, _ int) (string, error) {
		loads.Add(1)
		defer atOnce.Add(-1)
		if atOnce.Add(1) > parallelLoads {
			t.Error("too many loads at once")
		}
		select {
		case <-time.After(6 * time.Second):
			return `["x"]`, fault
		case <-ctx.Done():
			return "", ctx.Err()
		}
	})
	synctest.Test(t, func(t *testing.T) {
		got, _ := w.kind.Search(t.Context(), session, "x")
		if gjson.GetBytes(got, "searched").Int() != 12 || !strings.Contains(string(got), "limit of 20s") {
			t.Errorf("out of time: %s", got)
		}
		loads.Store(0)
		gone, leave := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, leave)
		if _, err := w.kind.Search(gone, session, "x"); !errors.Is(err, context.Canceled) || loads.Swap(0) != parallelLoads {
			t.Errorf("the client has gone: %v", err)
		}
		fault = &upstream.Error{Status: 429, Message: "Wait."}
		if got, _ = w.kind.Search(t.Context(), session, "x"); !strings.Contains(string(got), "Not all 40 were searched. Wait.") || loads.Load() != parallelLoads {
			t.Errorf("rate limited: %s after %d loads", got, loads.Load())
		}
		fault = &upstream.Error{Status: 401}
		if _, err := w.kind.Search(t.Context(), session, "x"); !errors.Is(err, fault) {
			t.Errorf("a dead key: %v", err)
		}
	})
}

func TestSearchAndDiffRefuseBadArguments(t *testing.T) {
	w, session := listing(t, 1, func(context.Context, int) (string, error) { return "{}", nil })
	for phrase, want := range map[string]string{"": "Give a word", strings.Repeat("x", 501): "at most 500 bytes"} {
		_, err := w.kind.Search(t.Context(), session, phrase)
		w.contains(fmt.Sprint(err), want)
	}
	_, err := w.kind.Diff(t.Context(), session, "0", "")
	w.contains(fmt.Sprint(err), `The resume "": `)
}

func TestSearchAndDiffRecordNoBaseline(t *testing.T) {
	w, session := listing(t, 2, func(context.Context, int) (string, error) { return testDocument, nil })
	found, _ := w.kind.Search(t.Context(), session, "algol")
	diff, _ := w.kind.Diff(t.Context(), session, "0", "1")
	w.contains(string(found)+string(diff), `"/skills/@a/name"`, `{"changes":[]}`)
	w.refused(`remove /tags/0`, "no record that you read")
}
