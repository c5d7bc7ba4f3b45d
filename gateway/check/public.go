package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/upstream"
)

const (
	resourcePath = "/.well-known/oauth-protected-resource"
	serverPath   = "/.well-known/oauth-authorization-server"
	cardPath     = "/.well-known/mcp/server-card.json"

	ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
)

// answer is a reply to a request for one of the gateway's URLs.
type answer struct {
	status int
	header http.Header
	body   string
}

// fromGateway reports whether the endpoint's answer is a gateway's.
func (a answer) fromGateway() bool {
	return strings.HasPrefix(a.header.Get("X-Request-Id"), "req_") && gjson.Get(a.body, "jsonrpc").Exists()
}

func (a answer) String() string {
	if location := a.header.Get("Location"); location != "" {
		return fmt.Sprintf("%d, a redirect to %s", a.status, location)
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s", a.status, a.header.Get("Content-Type")))
}

func (t *trial) origin() string { return page.Origin(t.Options.URL) }

// local is what this config serves at a path.
func (t *trial) local(path string) answer {
	recorder := httptest.NewRecorder()
	t.Gateway.ServeHTTP(recorder, httptest.NewRequestWithContext(t.ctx, http.MethodGet, t.origin()+path, nil))
	return answer{recorder.Code, recorder.Header(), recorder.Body.String()}
}

// publicClient follows no redirect: clients need each document where it is, and a key must go nowhere else.
var publicClient = &http.Client{
	Timeout:       upstream.DefaultTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// remote is what a client gets at a path: by GET, or by posting a message.
func (t *trial) remote(path, message string, credential http.Header) (answer, error) {
	method := http.MethodGet
	if message != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.ctx, method, t.origin()+path, strings.NewReader(message))
	if err != nil {
		return answer{}, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	maps.Copy(request.Header, credential)
	response, err := publicClient.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return answer{}, wrapped.Err
	}
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, upstream.MaxReply))
	return answer{response.StatusCode, response.Header, string(body)}, err
}

func (t *trial) public() Line {
	endpoint := t.Options.URL
	first, err := t.remote(endpoint.Path, ping, nil)
	if err != nil {
		return fail("%s cannot be reached: %v.", endpoint, err).
			fix("Start Caddy with this config. If it is running, see that the name leads to it and that its certificate is trusted.")
	}
	var wrong []string
	if !first.fromGateway() {
		wrong = append(wrong, fmt.Sprintf("%s: %s", endpoint, first))
	} else if first.status == http.StatusUnauthorized && !strings.Contains(first.header.Get("WWW-Authenticate"), t.origin()+resourcePath+endpoint.Path+`"`) {
		wrong = append(wrong, fmt.Sprintf("%s: its 401 lacks this gateway's WWW-Authenticate", endpoint))
	}
	paths := t.publicPaths()
	for _, path := range paths {
		if got, err := t.remote(path, "", nil); err != nil {
			wrong = append(wrong, fmt.Sprintf("%s%s: %v", t.origin(), path, err))
		} else if !t.isOurs(path, got) {
			wrong = append(wrong, fmt.Sprintf("%s%s: %s", t.origin(), path, got))
		}
	}
	if len(wrong) > 0 {
		return fail("These are not answered as this config would:%s", listed(wrong)).
			fix("Reload Caddy if the config has changed, with --force if only a profile has. Or else see that mcp_gateway stands directly in its site block, and that no proxy in front of Caddy takes or alters these.")
	}
	return t.publicCall(first, len(paths))
}

// publicPaths lists what clients ask for besides the endpoint. The page stands for all that is below it.
func (t *trial) publicPaths() []string {
	own := t.Options.URL.Path
	paths := []string{own + "/connect"}
	for _, document := range []string{resourcePath, serverPath, cardPath} {
		for _, path := range slices.Compact([]string{document + own, document}) {
			// A gateway at the root claims every path, but serves only the documents that it has.
			if t.Gateway.Claims(path, t.Place) && (document != serverPath || t.Options.OAuth != nil) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (t *trial) isOurs(path string, got answer) bool {
	switch {
	case path == t.Options.URL.Path+"/connect":
		return got.status == http.StatusOK && strings.Contains(got.body, t.Options.URL.String())
	case !strings.HasPrefix(path, cardPath):
		return got.body == t.local(path).body
	case got.status == http.StatusServiceUnavailable:
		// The card waits for the upstream's documents.
		return gjson.Get(got.body, "jsonrpc").Exists()
	case t.surface == nil:
		return gjson.Get(got.body, "transport.endpoint").Str == t.Options.URL.String()
	}
	// The rest of the card names the program's version, which may differ from the server's.
	const offered = "[transport,tools]"
	return gjson.Get(got.body, offered).Raw == gjson.Get(t.local(path).body, offered).Raw
}

// publicCall sends the key, now that it is known who will get it.
func (t *trial) publicCall(got answer, others int) Line {
	found := fmt.Sprintf("The gateway answers %s and %s", t.Options.URL, count(others, "related URL"))
	want := http.StatusUnauthorized
	if t.keys != nil && !t.Options.RefuseKeys {
		credential := http.Header{"Authorization": {"Bearer " + t.Key}}
		if t.Options.Issuer != nil {
			credential = http.Header{"X-Api-Key": {t.Key}}
		}
		var err error
		if got, err = t.remote(t.Options.URL.Path, ping, credential); err != nil {
			return fail("%s, but not a call with --key: %v.", found, err).fix("Look in Caddy's log.")
		}
		want = http.StatusOK
	}
	switch {
	case got.status == want && want == http.StatusOK:
		return pass("%s, and takes --key.", found)
	case got.status == want, !t.reached && got.status == http.StatusServiceUnavailable:
		return pass("%s.", found)
	}
	return fail("%s, but a call gets %d: %s", found, got.status, cmp.Or(gjson.Get(got.body, "error.message").Str, http.StatusText(got.status))).
		fix("The call's line in Caddy's log gives the reason. A proxy in front of Caddy must pass on the Authorization header.")
}
