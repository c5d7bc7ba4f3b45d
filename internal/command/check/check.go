// Package check tries a deployment and says what to fix.
//
// It asks the upstream through a gateway that is not running, so all but the
// check of the public URLs works with no server. Of a profile's operations it
// calls those that verify a key or sign in and out, and a document's list and
// read. If asked to write, it does so only to a document that it has created.
package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/openapi"
)

// Deployment is one gateway of a config.
type Deployment struct {
	// Gateway was made from Options.
	Gateway *gateway.Gateway
	Options gateway.Options
	Place   gateway.Place
	// DefaultProfile means that the config names no profile and no operations.
	DefaultProfile bool
	// Proxies are the addresses that Caddy dials for the requests that the gateway passes on.
	Proxies []string
}

// Settings say as whom a deployment is checked, and how far.
type Settings struct {
	// User and Other are two users of the product. Either may be empty.
	User, Other User
	// ID names a document of the first user's, for a kind that has no list.
	ID string
	// Write proves a patch, a stale write and an undo on a new document.
	Write bool
}

// checker checks one deployment, and holds what its checks have found so far.
type checker struct {
	Deployment
	Settings
	ctx      context.Context
	upstream *upstream.Client
	method   *loginMethod
	tally    map[status]int

	// Each of these is zero until the check that finds it has passed.
	reached bool
	surface *tool.Surface
	keys    *auth.Keys
	// caller is the first user, and signedIn lists the users to sign out afterwards.
	caller   *auth.Caller
	signedIn []string
	// largestRead is the size of the largest document that was read.
	largestRead int
}

// step is one check. One whose outcome is zero does not apply, and gets no line.
type step struct {
	name string
	run  func() outcome
}

// An interrupt stops neither the step setUp, once it has begun, nor cleanUp.
const (
	setUp   = "create"
	cleanUp = "delete"
)

// Run checks each deployment, and prints each outcome as it is found. It returns
// an error if a check failed. The gateways' stores must be temporary ones.
func Run(ctx context.Context, out io.Writer, deployments []Deployment, settings Settings) error {
	tally := map[status]int{}
	for _, d := range deployments {
		o := d.Options
		c := &checker{Deployment: d, Settings: settings, ctx: ctx, tally: map[status]int{}, upstream: upstream.New(upstream.Options{
			Base: o.Upstream, Transport: o.Transport, Timeout: o.Timeout, Errors: o.Profile.Errors,
		})}
		c.run(out)
		if ctx.Err() != nil {
			return errors.New("the check was interrupted")
		}
		for status, n := range c.tally {
			tally[status] += n
		}
	}
	fmt.Fprintf(out, "%d passed, %d failed, %d skipped.", tally[passed], tally[failed], tally[skipped])
	if tally[warned] > 0 {
		fmt.Fprintf(out, " %s.", count(tally[warned], "warning"))
	}
	fmt.Fprintln(out)
	if tally[failed] > 0 {
		return errors.New("the deployment is not ready")
	}
	return nil
}

func (c *checker) run(out io.Writer) {
	defer c.signOut()
	c.method = c.findLoginMethod()
	fmt.Fprintln(out, c.Options.URL)
	for _, step := range c.steps() {
		if c.ctx.Err() != nil && step.name != cleanUp {
			continue
		}
		found := step.run()
		// A check that an interrupt cut short has found nothing. What was created must be told, though.
		if found != (outcome{}) && (c.ctx.Err() == nil || step.name == cleanUp || step.name == setUp) {
			found.name = step.name
			fmt.Fprintln(out, found)
			c.tally[found.status]++
		}
	}
	fmt.Fprintln(out)
}

// steps lists the checks in order. Later ones use what earlier ones found.
func (c *checker) steps() []step {
	steps := []step{{"upstream", c.reach}, {"operations", c.operations}}
	if c.Options.Profile.Keys.Verifiable() && (c.method == nil || !c.Options.RefuseKeys) {
		steps = append(steps, step{"bad key", c.badKey}, step{"key", c.goodKey})
	}
	if server := c.Options.OAuth; server != nil && server.OIDC != nil {
		steps = append(steps, step{"provider", c.provider})
	}
	if c.loginKind() == config.LoginNone {
		steps = append(steps, step{"login", c.noAccounts})
	} else if c.method != nil {
		steps = append(steps, step{"login", c.login})
	}
	for _, spec := range c.Options.Profile.Documents {
		if c.Options.Profile.OnlyQueues(spec.Name) {
			continue
		}
		d := &documentChecker{checker: c, spec: spec}
		apart := step{"isolation", d.isolation}
		if c.loginKind() == config.LoginNone {
			apart = step{"open API", d.exposed}
		}
		reads := []step{{"read", d.read}, apart, {"schema", d.schema}, {"guard", d.guard}}
		if steps = append(steps, reads...); c.Write && spec.Writable() {
			// The new document is there for the reads too, so that a user who has none will do.
			steps = slices.Insert(steps, len(steps)-len(reads), step{setUp, d.create})
			steps = append(steps, step{"patch", d.patch}, step{"stale", d.stale}, step{"undo", d.undo}, step{cleanUp, d.delete})
		}
	}
	steps = append(steps, step{"public URL", c.public}, step{"port", c.port})
	if server := c.Options.OAuth; server != nil && !server.ClientDocumentsOff {
		steps = append(steps, step{"client IDs", c.clientDocument})
	}
	return append(steps, step{"clients", c.clients}, step{"context", c.contextSize})
}

// reach passes on any answer but a proxy's 502 and above, since many APIs have
// nothing at their base URL.
func (c *checker) reach() outcome {
	_, err := c.upstream.Do(c.ctx, openapi.Request{Method: http.MethodGet}, nil)
	if fault, ok := errors.AsType[*upstream.Error](err); ok && (fault.Status == 0 || fault.Status >= http.StatusBadGateway) {
		return fail("%s cannot be reached: %s.", c.Options.Upstream, fault.ForLog()).
			fix("Start the product, or correct the upstream line. Run this where Caddy runs.")
	}
	c.reached = true
	return pass("%s answers.", c.Options.Upstream)
}

func (c *checker) operations() outcome {
	source := c.Options.Profile.OpenAPI
	if !c.reached && source.Remote() && !source.IsURL() {
		return skip("The OpenAPI document is on the upstream.")
	}
	surface, err := c.Gateway.Surface(c.ctx)
	if err != nil && c.DefaultProfile {
		return fail("%v.", err).
			fix("mcp_gateway has no profile line, so it uses the default profile. Add `profile <name or file>` for your product. If the default is meant, the upstream line must end with the API's base path.")
	} else if err != nil {
		return fail("%v.", err).
			fix("The upstream line must end with the API's base path, and openapi and each schema must name a file, or a document that is served without a key.")
	}
	c.surface = surface
	switch unused := c.unusedDocument(); {
	case len(surface.LeftOut) > 0:
		return fail("The API cannot back all of the profile:%s", listed(surface.LeftOut)).
			fix("Correct each in the profile, or drop it with null in a profile that extends this one.")
	case unused != "":
		return warn("No tool reads or edits the document %s.", unused).
			fix("Start the profile with `extends: base`, which has tools for a document named resume, or add tools such as {read: %s} and {patch: %[1]s}.", unused)
	case source.Ref == "":
		return pass("%s. With no OpenAPI document, only a call can show that a path exists.%s", count(len(surface.Tools), "tool"), listed(surface.Unbacked))
	}
	return pass("The API backs the profile's %s.%s", count(len(surface.Tools), "tool"), listed(surface.Unbacked))
}

// unusedDocument returns the name of a document that can be written but that no tool names, or "".
func (c *checker) unusedDocument() string {
	profile := c.Options.Profile
	for _, spec := range profile.Documents {
		if spec.Writable() && !slices.ContainsFunc(profile.Tools, func(t config.Tool) bool { return t.Document() == spec.Name }) {
			return spec.Name
		}
	}
	return ""
}
