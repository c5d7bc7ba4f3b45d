package commands

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

func TestCheckPassesWithoutTheOperationsOfOptionalTools(t *testing.T) {
	t.Parallel()
	product, caddy := sampletest.Start(t), rig.New(t)
	whole := httptest.NewRecorder()
	product.ServeHTTP(whole, httptest.NewRequest(http.MethodGet, "/api/v1/openapi.json", nil))
	lacking := caddy.Write("lacking.json", strings.NewReplacer(`"uploadPhoto"`, `"a"`, `"downloadResumePdf"`, `"b"`).Replace(whole.Body.String()))
	check := func(tools string) outcome {
		caddy.Configure(block(product.API, "profile "+caddy.Write("mine.yaml", "extends: standard\nopenapi: "+lacking+"\ntools: {download_resume_pdf: null, "+tools+"}")))
		return mcp(t, caddy, "check", "--key", product.Users[0].Key)
	}
	check("").failsOn("public URL", "optional view_resume", "optional upload_resume_photo", `"uploadPhoto"`)
	// A tool that the profile has changed is one that its author wants.
	check("upload_resume_photo: {upload: {operation: uploadFoto}}").failsOn("operations, public URL", "mine.yaml:3", `"uploadFoto"`)
}
