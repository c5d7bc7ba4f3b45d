package endpoint

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestAKeyFollowsTheSchemeThatTheProductWants(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Token good" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{}`)
	}))
	t.Cleanup(api.Close)
	caddy := rig.Serve(t, fmt.Sprintf(`mcp_gateway {$SITE}/mcp {
		upstream %s
		operations "GET things"
		api_keys {
			verify things
			header Authorization
			scheme Token
		}
	}`, api.URL))
	for key, want := range map[string]int{"good": http.StatusOK, "bad": http.StatusUnauthorized} {
		rig.Client{T: t, URL: caddy.Origin + "/mcp", Bearer: key}.Post(ping).Want(t, want)
	}
}
