// Package upstream calls the product's REST API, words its errors, and loads
// its OpenAPI document.
package upstream

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

const (
	// DefaultTimeout bounds one call, from dialling to the end of the reply.
	DefaultTimeout = 30 * time.Second
	// MaxReply is the size of the largest reply that is read into memory.
	MaxReply = 8 << 20
	// usualReply is the room made for a reply that does not give its length.
	usualReply = 32<<10 - 1
	// usualError is the room made for the body of an error.
	usualError = 4 << 10
	// maxNesting is that of Go's own JSON decoder.
	maxNesting = 10000
)

// Doer makes a call as one caller. Anything but a 2xx is an *Error. It is safe for concurrent use.
type Doer func(ctx context.Context, request openapi.Request) (*Reply, error)

// Options configures a Client.
type Options struct {
	// Base is the URL that operations are below.
	Base *url.URL
	// Transport defaults to http.DefaultTransport.
	Transport http.RoundTripper
	// Timeout defaults to DefaultTimeout.
	Timeout time.Duration
	// Errors word the product's refusals.
	Errors []config.ErrorRule
}

// Client calls one REST API. It follows no redirect, since that would carry a
// credential to wherever the reply points.
type Client struct {
	options  Options
	basePath string
	// readsSuccesses means that an error rule is for 2xx replies too.
	readsSuccesses bool
}

// New returns a client.
func New(options Options) *Client {
	if options.Transport == nil {
		options.Transport = http.DefaultTransport
	}
	if options.Timeout == 0 {
		options.Timeout = DefaultTimeout
	}
	return &Client{
		options: options, basePath: strings.TrimSuffix(options.Base.EscapedPath(), "/"),
		readsSuccesses: slices.ContainsFunc(options.Errors, func(rule config.ErrorRule) bool { return rule.OnSuccess }),
	}
}

// Timeout is the longest that one call takes.
func (c *Client) Timeout() time.Duration { return c.options.Timeout }

// Origin returns the scheme and host with which every URL starts.
func (c *Client) Origin() string { return c.options.Base.Scheme + "://" + c.options.Base.Host }

// URL returns where a request goes.
func (c *Client) URL(request openapi.Request) string {
	text := c.Origin() + c.path(request)
	if request.Query != "" {
		text += "?" + request.Query
	}
	return text
}

func (c *Client) path(request openapi.Request) string {
	path := strings.TrimPrefix(request.Path, "/")
	if request.FromOrigin {
		return "/" + path
	}
	return c.basePath + "/" + path
}

// Do makes a call with the credential's headers and reads the reply.
// Anything but a 2xx is an *Error, and so is a 2xx whose body says that it failed.
func (c *Client) Do(ctx context.Context, request openapi.Request, credential http.Header) (*Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	response, err := c.Open(ctx, request, credential)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var body []byte
	// The length in a reply to HEAD is that of a body that does not follow.
	if request.Method != http.MethodHead {
		body, err = readBody(ctx, response)
	}
	if body = asUTF8(response.Header, body); err == nil && tooDeep(body) {
		err = errTooDeep
	}
	if err != nil {
		return nil, c.noAnswer(ctx, err)
	}
	reply := &Reply{Status: response.StatusCode, Header: response.Header, Body: body}
	if failure := c.failureIn(ctx, reply); failure != nil {
		return nil, failure
	}
	return reply, nil
}

// Open is Do for a reply to be streamed. Only ctx bounds its time, and the
// caller closes its body.
func (c *Client) Open(ctx context.Context, request openapi.Request, credential http.Header) (*http.Response, error) {
	outgoing, err := c.newRequest(ctx, request, credential)
	if err != nil {
		return nil, err
	}
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		inflight.From(ctx).BeginWrite()
	}
	response, err := c.options.Transport.RoundTrip(outgoing)
	if err != nil {
		return nil, c.noAnswer(ctx, err)
	}
	err = decompress(response)
	if err == nil && response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil, c.noAnswer(ctx, err)
	}
	// The status is the answer; a body that breaks off only says less about it.
	body, _ := inflight.From(ctx).ReadAll(ctx, make([]byte, 0, usualError), response.Body, maxErrorBody)
	if body = asUTF8(response.Header, body); tooDeep(body) {
		body = nil
	}
	return nil, c.errorAnswer(ctx, response, body)
}

var (
	acceptJSON = []string{"application/json, */*;q=0.5"}
	typeJSON   = []string{"application/json"}
	userAgent  = []string{"resumegate"}
)

func (c *Client) newRequest(ctx context.Context, request openapi.Request, credential http.Header) (*http.Request, error) {
	target := &url.URL{Scheme: c.options.Base.Scheme, Host: c.options.Base.Host, RawPath: c.path(request), RawQuery: request.Query}
	var err error
	if target.Path, err = url.PathUnescape(target.RawPath); err != nil {
		return nil, fmt.Errorf("the operation's path is not escaped rightly: %w", err)
	}
	header := http.Header{"Accept": acceptJSON, "User-Agent": userAgent}
	if request.Body != nil {
		header["Content-Type"] = typeJSON
	}
	// The credential comes last, so that no argument can replace it.
	for _, extra := range [...]http.Header{callHeader(ctx), request.Header, credential} {
		for name, values := range extra {
			header[http.CanonicalHeaderKey(name)] = values
		}
	}
	PreventReplay(header)
	outgoing := http.Request{
		Method: request.Method, URL: target, Host: cmp.Or(credential.Get("Host"), target.Host), Header: header,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
	}
	if len(request.Body) > 0 {
		// GetBody lets the transport start again where a kept connection took no byte.
		outgoing.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(request.Body)), nil }
		outgoing.Body, _ = outgoing.GetBody()
		outgoing.ContentLength = int64(len(request.Body))
	}
	return outgoing.WithContext(ctx), nil
}

// PreventReplay stops net/http from sending a write again when a kept connection
// breaks, as it does for a request with an idempotency key. It looks only for the
// canonical names, and to the upstream a name in lower case is the same header.
func PreventReplay(header http.Header) {
	for _, name := range [...]string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, found := header[name]; found {
			delete(header, name)
			header[strings.ToLower(name)] = values
		}
	}
}

var (
	errTooLarge = errors.New("the reply is too large")
	errTooDeep  = errors.New("the reply nests too deeply")
)

// tooDeep protects the JSON libraries, which recurse: a stack overflow cannot
// be recovered from. Counting brackets is far quicker than following them.
func tooDeep(body []byte) bool {
	start := bytes.TrimSpace(body)
	if len(start) <= maxNesting || start[0] != '{' && start[0] != '[' {
		return false
	}
	return bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) > maxNesting && rawjson.DeeperThan(string(body), maxNesting)
}

func readBody(ctx context.Context, response *http.Response) ([]byte, error) {
	if response.ContentLength > MaxReply {
		return nil, errTooLarge
	}
	hold := inflight.From(ctx)
	if size := int(response.ContentLength); size >= 0 && response.Body != http.NoBody {
		if err := hold.Wait(ctx, size); err != nil {
			return nil, err
		}
		body := rawjson.Borrow(ctx, size)[:size]
		_, err := io.ReadFull(response.Body, body)
		return body, err
	}
	body, err := hold.ReadAll(ctx, rawjson.Borrow(ctx, usualReply), response.Body, MaxReply)
	if len(body) > MaxReply {
		return nil, errTooLarge
	}
	return body, err
}

type headerKey struct{}

// WithHeader makes every call under the context carry these headers, such as
// its trace context.
func WithHeader(ctx context.Context, header http.Header) context.Context {
	return context.WithValue(ctx, headerKey{}, header)
}

func callHeader(ctx context.Context) http.Header {
	header, _ := ctx.Value(headerKey{}).(http.Header)
	return header
}
