package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/credential"
	"github.com/resumegate/resumegate/gateway/endpoint"
	"github.com/resumegate/resumegate/gateway/event"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/link"
	"github.com/resumegate/resumegate/gateway/oauth"
	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/gateway/turn"
	"github.com/resumegate/resumegate/gateway/upstream"
)

// buildAuth builds what says who is calling, and what the upstream gets from them.
func (g *Gateway) buildAuth() (err error) {
	o := &g.options
	g.auth = &auth.Authenticator{Scopes: o.Profile.AllScopes()}
	if o.Profile.Keys.Verifiable() {
		if g.keys, err = g.Verifier(o.Profile.Keys); err != nil {
			return err
		}
	}
	if o.takesKeys() {
		g.auth.Keys = g.keys
	}
	if o.Issuer != nil {
		if err = o.Issuer.CheckScopes(g.resource.Scopes); err != nil {
			return err
		}
		if g.auth.Issuer, err = auth.NewIssuer(*o.Issuer, o.URL.String(), o.Logger); err != nil {
			return err
		}
	}
	g.logins, err = credential.NewLogins(credential.LoginOptions{
		// Caddy's reverse_proxy keeps the Host for an upstream of plain HTTP.
		SameHost: o.Upstream.Scheme == "http",
		Profile:  o.Profile.Login, Config: o.Credential, API: g.loader.API, Upstream: g.upstream,
		Origin: page.Origin(o.URL), Store: g.store, Secret: o.Secret, Logger: o.Logger,
	})
	if err != nil {
		return err
	}
	g.auth.ConfirmLogin = g.logins.Confirm
	g.credential, err = credential.New(credential.Options{
		Config: o.Credential, Profile: o.Profile.Login, Logins: g.logins, Auth: g.auth, Upstream: g.upstream,
		URL: o.URL.String(), UpstreamURL: o.Upstream.String(), Secret: o.Secret, Logger: o.Logger,
	})
	return err
}

// Verifier returns what verifies the product's keys under these settings.
func (g *Gateway) Verifier(settings config.Keys) (*auth.Keys, error) {
	return auth.NewKeys(auth.KeyOptions{Profile: settings, API: g.loader.API, Upstream: g.upstream, Store: g.store, Logger: g.options.Logger})
}

// buildServices builds events, the journal, the MCP endpoint and the connect page.
func (g *Gateway) buildServices() (err error) {
	o := &g.options
	g.events, err = event.New(event.Options{
		Store: g.store, Secret: o.Secret, Types: g.eventTypes, Webhooks: o.Webhooks,
		HeaderPrefix: o.Profile.WebhookHeaders, Outbound: o.Outbound, Resume: g.auth.Resume, Logger: o.Logger,
	})
	if err != nil {
		return err
	}
	g.journal = journal.New(journal.Options{Store: g.store, Secret: o.Secret, Events: g.events, Logger: o.Logger})
	g.reads = event.NewReads(g.store, o.Logger)
	connect := page.ConnectOptions{URL: o.URL, Name: g.resource.Name, KeysPage: o.Profile.Keys.Page, OAuth: g.resource.Issuer != "", Keys: o.takesKeys()}
	accountPage := ""
	if o.OAuth != nil {
		connect.Name, connect.Logo, connect.Account = cmp.Or(o.OAuth.Name, connect.Name), o.OAuth.Logo, true
		accountPage = o.URL.String() + "/account"
	}
	g.connect = page.Connect(connect)
	g.endpoint = endpoint.New(endpoint.Options{
		Resource: g.resource, AccountPage: accountPage, Profile: o.Profile, API: g.loader.API, Auth: g.auth, Reads: g.reads, Events: g.events,
		Store: g.store, RateLimit: o.RateLimit, Origins: append(slices.Clip(o.Origins), page.Origin(o.URL)), Strict: o.Strict,
		Metrics: o.Metrics, Logger: o.Logger,
	})
	return nil
}

func (g *Gateway) eventTypes(ctx context.Context) ([]event.Type, error) {
	surface, err := g.Surface(ctx)
	if err != nil {
		return nil, err
	}
	return surface.EventTypes, nil
}

// buildOAuth builds the built-in authorization server, if it is on.
func (g *Gateway) buildOAuth() (err error) {
	o := &g.options
	if o.OAuth == nil {
		return nil
	}
	g.oauth, err = oauth.New(oauth.Options{
		Config: *o.OAuth, URL: o.URL, Product: g.resource.Name, Scopes: o.Profile.AllScopes(),
		KeysPage: o.Profile.Keys.Page, Keys: g.keys, Logins: g.logins, HasCredential: o.Credential != nil,
		Session: o.Profile.Session, API: g.loader.API, Upstream: g.upstream,
		Store: g.store, Secret: o.Secret, Outbound: o.Outbound, Recent: g.recentActivity, Disconnected: g.history.ForgetCredential,
		Profile: o.Profile, Logger: o.Logger,
	})
	g.auth.Own = g.oauth
	return err
}

// recentActivity returns a credential's counted reads, and its last writes up to a limit.
func (g *Gateway) recentActivity(ctx context.Context, user, credential string, limit int) ([]event.Activity, error) {
	activity, readsErr := g.reads.Recent(ctx, user, credential)
	writes, writesErr := g.events.Recent(ctx, user, credential, limit)
	for _, e := range writes {
		activity = append(activity, e.Activity())
	}
	return activity, errors.Join(readsErr, writesErr)
}

// buildLinks builds download and upload links. The owner of a private one signs in at the built-in server.
func (g *Gateway) buildLinks() error {
	o := &g.options
	options := link.Options{
		URL: o.URL, Store: g.store, Auth: g.auth, Upstream: g.credential, Timeout: g.upstream.Timeout(),
		Site: page.Site{Name: g.resource.Name}, Receive: g.endpoint.ReceivePhoto, Logger: o.Logger,
	}
	if g.oauth != nil {
		options.Site, options.RequireUser = page.Site{Name: cmp.Or(o.OAuth.Name, g.resource.Name), Logo: o.OAuth.Logo}, g.oauth.RequireUser
	}
	g.links = link.New(options)
	return nil
}

// loadFiles builds the tools now if the profile needs nothing from the upstream.
// A part that is left out then fails the load, unless the reason is that the
// OpenAPI document lacks something: any other is a mistake in the profile.
func (g *Gateway) loadFiles() error {
	if loaded, err := g.loader.LoadFiles(); err != nil || !loaded {
		return err
	}
	surface, err := g.Surface(context.Background())
	if err != nil {
		return err
	}
	return errors.Join(slices.DeleteFunc(slices.Clone(surface.LeftOut), func(reason error) bool {
		return errors.Is(reason, upstream.ErrNotInAPI)
	})...)
}

// replaceTools builds the tools for an API that is new or has changed. It
// refuses an API under which nobody could sign in.
func (g *Gateway) replaceTools(api *upstream.API) error {
	o := &g.options
	if g.keys != nil {
		if err := g.keys.Check(api); err != nil {
			return err
		}
	}
	if g.logins != nil {
		if err := g.logins.Check(api); err != nil {
			return err
		}
	}
	if g.oauth != nil {
		if err := g.oauth.Check(api); err != nil {
			return err
		}
	}
	surface := tool.Build(tool.Options{
		Profile: o.Profile, API: api, Origin: page.Origin(o.URL), Upstream: g.upstream, Do: g.credential.Do, Link: g.links.Make, UploadLink: g.links.MakeUpload,
		Store: g.store, Turns: g.editor.Lines(), Journal: g.journal, History: g.history, Undo: !o.UndoOff, OnConflict: o.Metrics.Conflict,
	})
	for _, reason := range surface.LeftOut {
		o.Logger.Warn("a part of the profile is not offered", "reason", reason)
	}
	for _, reason := range surface.Unbacked {
		o.Logger.Info("an optional tool is not offered", "reason", reason)
	}
	var routes []turn.Route
	for _, kind := range surface.Documents {
		routes = append(routes, kind.EditorRoutes()...)
	}
	g.editor.SetRoutes(routes)
	g.endpoint.Offer(surface)
	return nil
}
