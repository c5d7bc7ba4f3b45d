package survey

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

// documentedSite returns the directives that the manual gives for a profile with no accounts, with its product at origin.
func documentedSite(t *testing.T, profile, origin string) string {
	manual := rig.ReadManual(t, "../../../docs/known-product.md", "127.0.0.1:3000", strings.TrimPrefix(origin, "http://"))
	return fmt.Sprintf("mcp_gateway {$SITE}/mcp {\nupstream %s\nprofile %s\n}\n%s", origin, profile, manual.Block("caddyfile", "basic_auth"))
}

func TestTheDocumentedSitesKeepAnOpenAPIPrivate(t *testing.T) {
	t.Parallel()
	const hash = "$2a$04$sjheQDQMo65BSPpAZhxy4eKs7nbwxmvsMU8VkIX/dvW1yZbEfl896" // Of "for the editor", at the lowest cost.
	matcher := mockMatcher(t)
	api := matcher + "/api/v1/resumes"
	rig.Do(t, http.MethodPatch, api+"/"+uploadToMatcher(t, api, "master.pdf"), matcherSeed).Want(t, http.StatusOK)
	for _, product := range []struct{ profile, origin, path string }{
		{"resume-matcher", matcher, "/api/v1/resumes/list"},
		{"cv-manager", mockCVManager(t), "/api/cv"},
	} {
		s, caddy := withoutAccounts(t, scenario{}), rig.New(t)
		caddy.Env = append([]string{"EDITOR_PASSWORD_HASH=" + hash}, s.env...)
		caddy.Configure(documentedSite(t, product.profile, product.origin))
		caddy.Start()

		rig.Do(t, http.MethodGet, caddy.Origin+product.path, "").Want(t, http.StatusUnauthorized)
		rig.Do(t, http.MethodGet, caddy.Origin+product.path, "", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("me:for the editor"))).Want(t, http.StatusOK)
		connect(t, caddy.Origin+"/mcp", s.owner(caddy.Origin)).call("list_resumes", `{}`)
		if output, err := caddy.Command("mcp", "check").CombinedOutput(); err != nil {
			t.Errorf("mcp check for %s: %v\n%s", product.profile, err, output)
		}
	}
}
