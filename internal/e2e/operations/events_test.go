package operations

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// api asks for a path below the gateway's URL.
func api(n *node, bearer, method, path, body string) rig.Reply {
	n.t.Helper()
	return rig.Do(n.t, method, n.local(publicURL+path), body, "Authorization", "Bearer "+bearer)
}

func wantError(t testing.TB, reply rig.Reply, status int, code string) {
	t.Helper()
	id := reply.Header.Get("X-Request-Id")
	if reply.Status != status || reply.Get("error.code").Str != code || reply.Get("error.message").Str == "" || id == "" || reply.Get("error.request_id").Str != id {
		t.Errorf("want %d %s for request %q, got %s", status, code, id, reply)
	}
}

func TestEventsAPI(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n, r := startNode(t, product), firstResume(product)
	mine, theirs := product.Users[0].Key, product.Users[1].Key
	var requests []string
	for i := range 3 {
		requests = append(requests, r.mustAdd(n.as(0), fmt.Sprint("skill ", i)).Header.Get("X-Request-Id"))
	}

	t.Run("the feed is paged, and each user's own", func(t *testing.T) {
		first := api(n, mine, "GET", "/events?limit=2", "")
		rig.Equal(t, "page 1", first.Get("[items.#.request_id,has_more]").Raw, fmt.Sprintf(`[[%q,%q],true]`, requests[0], requests[1]))
		second := api(n, mine, "GET", "/events?limit=2&after="+first.Get("next_cursor").Str, "")
		rig.Equal(t, "page 2", second.Get("[items.#.request_id,has_more]").Raw, fmt.Sprintf(`[[%q],false]`, requests[2]))
		rig.Equal(t, "another user's", api(n, theirs, "GET", "/events", "").Get("items").Raw, "[]")
		rig.Equal(t, "a type's scope", api(n, mine, "GET", "/event-types", "").Get(`items.#(name=="resume.updated").scope`).Str, "resumes:read")
	})

	t.Run("a hook is made, listed and deleted", func(t *testing.T) {
		made := api(n, mine, "POST", "/hooks", `{"event":"resume.deleted","target_url":"https://hooks.example.com/path"}`).Want(t, http.StatusCreated)
		path, secret := "/hooks/"+made.Get("id").Str, made.Get("secret").Str
		rig.Contains(t, secret, "whsec_")
		listed := api(n, mine, "GET", "/hooks", "")
		rig.Equal(t, "the host", listed.Get("items.0.target_host").Str, "hooks.example.com")
		rig.Lacks(t, listed.Body+n.Log(), secret, "example.com/path")
		wantError(t, api(n, theirs, "DELETE", path, ""), http.StatusNotFound, "not_found")
		api(n, mine, "DELETE", path, "").Want(t, http.StatusNoContent)
		wantError(t, api(n, mine, "DELETE", path, ""), http.StatusNotFound, "not_found")
	})

	t.Run("errors have one shape", func(t *testing.T) {
		hook := func(event, target string) string { return fmt.Sprintf(`{"event":%q,"target_url":%q}`, event, target) }
		for _, c := range []struct {
			bearer, method, path, body string
			status                     int
			code                       string
		}{
			{"", "GET", "/events", "", 401, "unauthorized"},
			{"sample_wrong", "GET", "/event-types", "", 401, "unauthorized"},
			{mine, "GET", "/events?limit=none", "", 400, "invalid_limit"},
			{mine, "GET", "/events?after=nonsense", "", 400, "invalid_cursor"},
			{mine, "GET", "/events/1", "", 404, "not_found"},
			{mine, "POST", "/events", "{}", 405, "method_not_allowed"},
			{mine, "POST", "/hooks", "{", 400, "invalid_request"},
			{mine, "POST", "/hooks", strings.Repeat(" ", 20_000), 413, "too_large"},
			{mine, "POST", "/hooks", hook("resume.burnt", "https://hooks.example.com"), 400, "unknown_event"},
			{mine, "POST", "/hooks", hook("resume.updated", "http://hooks.example.com"), 400, "invalid_target_url"},
			{mine, "POST", "/hooks", hook("resume.updated", "https://"+product.Address), 400, "invalid_target_url"},
		} {
			wantError(t, api(n, c.bearer, c.method, c.path, c.body), c.status, c.code)
		}
	})
}
