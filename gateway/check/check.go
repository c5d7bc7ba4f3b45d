// Package check tries a deployment and says what to fix.
//
// It asks the upstream through a gateway that is not running, so all but the
// check of the public URLs works with no server. It only reads: of a profile's
// operations it calls those that verify a key, and a document's list and read.
package check

import (
	"context"
	"errors"
	"iter"
	"net/http"

	"github.com/resumegate/resumegate/gateway"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

// Deployment is one gateway of a config, and the keys to try it with.
type Deployment struct {
	// Gateway was made from Options, whose Store must be a scratch one.
	Gateway *gateway.Gateway
	Options gateway.Options
	Place   gateway.Place
	// Key and OtherKey are two users' keys of the product. Either may be "".
	Key, OtherKey string
}

// trial is what the checks so far have found. Each part is nil or "" until
// the check that finds it has passed.
type trial struct {
	Deployment
	ctx      context.Context
	upstream *upstream.Client

	reached bool
	surface *tool.Surface
	keys    *auth.Keys
	// user owns Key.
	user string
	// largestRead is the size of the largest document that was read.
	largestRead int
}

type step struct {
	name string
	run  func() Line
}

// Run yields each check's outcome as it is found.
func Run(ctx context.Context, d Deployment) iter.Seq[Line] {
	o := d.Options
	t := &trial{Deployment: d, ctx: ctx, upstream: upstream.New(upstream.Options{
		Base: o.Upstream, Transport: o.Transport, Timeout: o.Timeout, Errors: o.Profile.Errors,
	})}
	steps := []step{{"upstream", t.reach}, {"operations", t.operations}, {"bad key", t.badKey}, {"key", t.goodKey}}
	for _, spec := range o.Profile.Documents {
		s := &stored{trial: t, spec: spec}
		steps = append(steps, step{"read", s.read}, step{"isolation", s.isolation}, step{"schema", s.schema}, step{"guard", s.guard})
	}
	steps = append(steps, step{"public URL", t.public}, step{"clients", t.clients}, step{"context", t.context})
	return func(yield func(Line) bool) {
		for _, step := range steps {
			line := step.run()
			if line.Name = step.name; !yield(line) {
				return
			}
		}
	}
}

// reach takes any answer for a sign of life, except a proxy's report of none:
// many APIs have nothing at their base URL.
func (t *trial) reach() Line {
	_, err := t.upstream.Do(t.ctx, openapi.Request{Method: http.MethodGet}, nil)
	if fault, ok := errors.AsType[*upstream.Error](err); ok && (fault.Status == 0 || fault.Status >= http.StatusBadGateway) {
		return fail("%s cannot be reached: %s.", t.Options.Upstream, fault.ForLog()).
			fix("Start the product, or correct the upstream line. Run this where Caddy runs.")
	}
	t.reached = true
	return pass("%s answers.", t.Options.Upstream)
}

func (t *trial) operations() Line {
	source := t.Options.Profile.OpenAPI
	if !t.reached && source.Remote() && !source.IsURL() {
		return skip("The OpenAPI document is on the upstream.")
	}
	surface, err := t.Gateway.Surface(t.ctx)
	if err != nil {
		return fail("%v.", err).
			fix("The upstream line must end with the API's base path, and openapi and each schema must name a file, or a document that is served without a key.")
	}
	t.surface = surface
	switch {
	case len(surface.LeftOut) > 0:
		return fail("The API cannot back all of the profile:%s", listed(surface.LeftOut)).
			fix("Correct each in the profile, or drop it with null in a profile that extends this one.")
	case source.Ref == "":
		return pass("%s. With no OpenAPI document, only a call can show that a path exists.", count(len(surface.Tools), "tool"))
	}
	return pass("The API backs the profile's %s.", count(len(surface.Tools), "tool"))
}
