package check

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/resumegate/resumegate/gateway/outbound"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

// exposed checks that the public site does not pass strangers on to a product that
// has no accounts. It asks the site for a document's list, or else for the document.
func (d *documentChecker) exposed() outcome {
	kind := d.kind()
	if kind == nil {
		return skip("It needs the operations of a %s.", d.spec.Name)
	}
	var request openapi.Request
	session := d.as(d.caller)
	session.Do = func(_ context.Context, first openapi.Request) (*upstream.Reply, error) {
		request = first
		return nil, errors.New("not sent")
	}
	// Both fail, once they have shown their first request.
	if d.spec.List != nil {
		_, _ = kind.List(d.ctx, session)
	} else {
		_, _, _ = kind.Verify(d.ctx, session, "1")
	}
	if request.Method == "" {
		return skip("The profile's list or read of a %s makes no request.", d.spec.Name)
	}
	base := *d.Options.Upstream
	base.Scheme, base.Host = d.Options.URL.Scheme, d.Options.URL.Host
	site := upstream.New(upstream.Options{Base: &base, Transport: outbound.Trusted(0).Transport})
	asked := request.Method + " " + site.URL(request)
	public := replyOf(site.Do(d.ctx, request, nil))
	if public == nil {
		return skip("%s got no answer.", asked)
	}
	// The product's own 404 for an id shows as well that the request reached it.
	own := replyOf(d.upstream.Do(d.ctx, request, nil))
	same := own != nil && own.Status == http.StatusNotFound && own.Status == public.Status && bytes.Equal(own.Body, public.Body)
	if public.Kind() == upstream.JSON && (public.Status/100 == 2 || same) {
		return fail("The site answers %s with no credential, so anyone can read and change what the product holds.", asked).
			fix("Remove the product's reverse_proxy from this site, or put basic_auth or forward_auth in front of it. The gateway's own calls do not pass through them.")
	}
	return pass("The site does not give a stranger the product's answer to %s.", asked)
}

// replyOf returns a call's answer, whatever its status, or nil if none came.
func replyOf(reply *upstream.Reply, err error) *upstream.Reply {
	if failure, ok := errors.AsType[*upstream.Error](err); ok {
		return failure.Reply
	}
	return reply
}
