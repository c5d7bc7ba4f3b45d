package auth_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/gateway/upstream"
)

func TestFloodFromOneAddressHurtsNobodyElse(t *testing.T) {
	advance := auth.StopClock(t)
	p := newProduct(t)
	keys := p.keys()
	must(keys.Verify(t.Context(), aliceKey, home))
	together(500, func(i int) {
		if code := status(errOf(keys.Verify(t.Context(), fmt.Sprint("bad", i), home))); code != 401 && code != 429 {
			t.Errorf("a bad key got %d", code)
		}
	})
	if checks, whoamis := p.checks.Load()-1, p.whoamis.Load()-1; checks < 200 || checks > 200+32 || whoamis != 0 {
		t.Errorf("the flood made %d checks and %d whoamis", checks, whoamis)
	}
	want(t, 429, errOf(keys.Verify(t.Context(), "live-carol-1", home)))
	want(t, 200, errOf(keys.Verify(t.Context(), aliceKey, home)))
	want(t, 200, errOf(keys.Verify(t.Context(), "live-dave-1", "")))
	want(t, 200, errOf(keys.Verify(t.Context(), bobKey, "192.0.2.2")))
	// A key that another node met is known too.
	must(p.keys().Verify(t.Context(), "live-erin-1", home))
	want(t, 200, errOf(keys.Verify(t.Context(), "live-erin-1", home)))
	advance(time.Minute)
	want(t, 200, errOf(keys.Verify(t.Context(), "live-carol-1", home)))
}

func TestFloodFromManyAddressesIsBoundedInTotal(t *testing.T) {
	auth.StopClock(t)
	p := newProduct(t)
	keys := p.keys()
	must(keys.Verify(t.Context(), aliceKey, home))
	p.wantCalls(t, 1, 1)
	flood := func(addresses int) {
		for i := range 1000 {
			_, _ = keys.Verify(t.Context(), fmt.Sprintf("bad-%d-%d", addresses, i), fmt.Sprintf("2001:db8:%d::/64", i%addresses))
		}
	}
	flood(50)
	p.wantCalls(t, 50+600, 0)
	want(t, 200, errOf(keys.Verify(t.Context(), bobKey, home)))
	p.wantCalls(t, 1, 1)
	flood(1000)
	p.wantCalls(t, 550, 0)
	want(t, 200, errOf(keys.Verify(t.Context(), aliceKey, home)))
}

func TestOneDeadKeyRetriedStays401AndSparesItsNeighbours(t *testing.T) {
	advance := auth.StopClock(t)
	p := newProduct(t)
	keys := p.keys()
	p.dead.Store(aliceKey, true)
	for range 100 {
		want(t, 401, errOf(keys.Verify(t.Context(), aliceKey, home)))
	}
	p.wantCalls(t, 11, 0)
	want(t, 200, errOf(keys.Verify(t.Context(), bobKey, home)))
	p.dead.Clear()
	advance(7 * time.Second)
	want(t, 200, errOf(keys.Verify(t.Context(), aliceKey, home)))
}

func TestRedirectsCountAsFailuresAndOutagesDoNot(t *testing.T) {
	auth.StopClock(t)
	for reply, last := range map[int]int{302: 429, 502: 503, 404: 503} {
		p := newProduct(t)
		p.onCheck.Store(answer(reply, "", ""))
		keys := p.keys()
		for i := range 200 {
			want(t, 503, errOf(keys.Verify(t.Context(), fmt.Sprint("key", i), home)))
		}
		want(t, last, errOf(keys.Verify(t.Context(), aliceKey, home)))
	}
}

func TestDeadKeysAtASharedAddressLeaveRoomForANewOne(t *testing.T) {
	auth.StopClock(t)
	keys := newProduct(t).keys()
	for i := range 1000 {
		want(t, 401, errOf(keys.Verify(t.Context(), fmt.Sprint("dead", i%100), home)))
	}
	want(t, 200, errOf(keys.Verify(t.Context(), aliceKey, home)))
}

// slowProduct takes half a second over each request, with no network.
type slowProduct struct{ *product }

func (p slowProduct) RoundTrip(r *http.Request) (*http.Response, error) {
	time.Sleep(500 * time.Millisecond)
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func TestBurstOfNewKeysWaitsItsTurnAtASlowProduct(t *testing.T) {
	p := newProduct(t)
	synctest.Test(t, func(t *testing.T) {
		p.options.Upstream = upstream.New(upstream.Options{Base: must(url.Parse(p.server.URL + "/api")), Transport: slowProduct{p}})
		p.options.Store = store.OpenBolt(filepath.Join(t.TempDir(), "store.db"))
		defer p.options.Store.Close()
		keys := p.keys()
		together(300, func(i int) { want(t, 200, errOf(keys.Verify(t.Context(), fmt.Sprintf("live-user%d-1", i), home))) })
	})
}

func TestAKeyThatWorksAgainIsCheckedWhateverItsNeighboursSend(t *testing.T) {
	advance := auth.StopClock(t)
	p := newProduct(t)
	keys := p.keys()
	p.dead.Store(aliceKey, true)
	want(t, 401, errOf(keys.Verify(t.Context(), aliceKey, home)))
	// Another client at her address takes each of its retries as soon as there is one.
	for range 61 {
		advance(time.Second)
		for range 12 {
			want(t, 401, errOf(keys.Verify(t.Context(), "dead", home)))
		}
	}
	p.dead.Clear()
	want(t, 200, errOf(keys.Verify(t.Context(), aliceKey, home)))
}
