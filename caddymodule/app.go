package caddymodule

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/caddyserver/caddy/v2"

	"github.com/resumegate/resumegate/gateway"
	"github.com/resumegate/resumegate/internal/command"
	"github.com/resumegate/resumegate/internal/command/check"
)

const appID = "mcp_gateway"

func init() {
	caddy.RegisterModule(new(App))
	command.Register(deployments)
}

// App holds the gateways of one config. It has no settings, and handlers load
// it by themselves. Only an app is told when a config starts to run, which
// keeps `caddy validate` from delivering webhooks or opening the store.
type App struct {
	// A site with several addresses provisions its handlers once for each
	// server. all has every handler, and handlers has one for each URL.
	handlers, all []*Handler
	metrics       metrics
	stop          context.CancelFunc
	running       sync.WaitGroup
}

// CaddyModule returns the Caddy module information.
func (*App) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: appID, New: func() caddy.Module { return new(App) }}
}

// Provision registers the metrics, once for all gateways.
func (a *App) Provision(ctx caddy.Context) error {
	a.metrics = newMetrics(ctx.GetMetricsRegistry())
	return ctx.GetMetricsRegistry().Register(backlog{a})
}

// add records a handler, and updates what each handler knows of the other
// gateways on its site.
func (a *App) add(added *Handler) {
	a.all = append(a.all, added)
	if !slices.ContainsFunc(a.handlers, added.sameURL) {
		a.handlers = append(a.handlers, added)
	}
	for _, h := range a.all {
		site := slices.DeleteFunc(slices.Clone(a.handlers), func(other *Handler) bool { return other.options.URL.Host != h.options.URL.Host })
		h.place = gateway.Place{First: h.sameURL(site[0]), Only: len(site) == 1}
		h.inner = slices.DeleteFunc(site, func(other *Handler) bool {
			return !strings.HasPrefix(other.options.URL.Path, h.options.URL.Path+"/")
		})
	}
}

// PublicURL names a provisioned handler's gateway.
func (h *Handler) PublicURL() string { return h.options.URL.String() }

func (h *Handler) sameURL(other *Handler) bool { return *h.options.URL == *other.options.URL }

// deployments lists the gateways that have been provisioned in a context, one for each URL.
func deployments(ctx caddy.Context) (list []check.Deployment) {
	if app, err := ctx.AppIfConfigured(appID); err == nil {
		for _, h := range app.(*App).handlers {
			list = append(list, check.Deployment{Gateway: h.gateway, Options: h.options, Place: h.place, DefaultProfile: h.usesDefaultProfile()})
		}
	}
	return list
}

// Start begins each gateway's background work.
func (a *App) Start() error {
	ctx, stop := context.WithCancel(context.Background())
	a.stop = stop
	for _, h := range a.all {
		a.running.Go(func() { h.gateway.Run(ctx) })
	}
	return nil
}

// Stop ends that work, and waits for it.
func (a *App) Stop() error {
	if a.stop != nil {
		a.stop()
	}
	a.running.Wait()
	return nil
}

// Interface guards
var (
	_ caddy.App         = (*App)(nil)
	_ caddy.Provisioner = (*App)(nil)
)
