package caddymodule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"
	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/check"
	"github.com/resumegate/resumegate/gateway/secret"
)

func checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [--config <path> [--adapter <name>]] [--key <key>] [--other-key <key>] [--url <url>]",
		Short: "Tries a deployment and says what to fix",
		Long: `Tries each gateway of a config against its upstream and at its public URL, and
prints what passed and how to fix what failed. It changes no data, and can run
beside the server or before it is started. The exit status is 1 on any failure.`,
		Args: cobra.NoArgs,
	}
	var config configFlags
	config.declare(command, "Configuration file (default: the Caddyfile in this folder)")
	key := keyFlag(command, "key", "RESUMEGATE_KEY", "An API key of the product, whose user has a resume")
	otherKey := keyFlag(command, "other-key", "RESUMEGATE_OTHER_KEY", "An API key of a second user")
	only := command.Flags().String("url", "", "The public URL of the one gateway to check (default: all)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		scratch, err := os.MkdirTemp("", "resumegate-check")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		app, err := loadIdle(config, scratch)
		if err != nil {
			return err
		}
		defer func() {
			for _, h := range app.all {
				_ = h.Cleanup() // Its store is scratch.
			}
		}()
		handlers, err := app.chosen(*only, key() != "")
		if err != nil {
			return err
		}
		return runChecks(command.Context(), command.OutOrStdout(), handlers, key(), otherKey())
	}
	return command
}

// chosen returns the handler with this URL or, given "", all. A key belongs to
// one product, so it is not shown to several.
func (a *App) chosen(only string, withKey bool) ([]*Handler, error) {
	var urls []string
	mixed := false
	for _, h := range a.handlers {
		if h.options.URL.String() == strings.TrimRight(only, "/") {
			return []*Handler{h}, nil
		}
		urls = append(urls, h.options.URL.String())
		mixed = mixed || h.options.Upstream.Host != a.handlers[0].options.Upstream.Host
	}
	switch {
	case only != "":
		return nil, fmt.Errorf("the config has no gateway at %s; it has %s", only, strings.Join(urls, ", "))
	case mixed && withKey:
		return nil, fmt.Errorf("the gateways have different upstreams, so say with --url which one the keys are for: %s", strings.Join(urls, ", "))
	}
	return a.handlers, nil
}

func runChecks(ctx context.Context, out io.Writer, handlers []*Handler, key, otherKey string) error {
	tally := map[check.Status]int{}
	for _, h := range handlers {
		fmt.Fprintln(out, h.options.URL)
		for line := range check.Run(ctx, check.Deployment{Gateway: h.gateway, Options: h.options, Place: h.place, Key: key, OtherKey: otherKey}) {
			fmt.Fprintln(out, line)
			tally[line.Status]++
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%d passed, %d failed, %d skipped.\n", tally[check.Pass], tally[check.Fail], tally[check.Skip])
	if tally[check.Fail] > 0 {
		return errors.New("the deployment is not ready")
	}
	return nil
}

// loadIdle provisions a config's gateways and nothing else of it, which could
// make certificates or open log files. They are not started, so they deliver no
// webhook, and they get a store and a secret that are not the server's.
func loadIdle(flags configFlags, scratch string) (*App, error) {
	ctx, err := quietContext()
	if err != nil {
		return nil, err
	}
	config, file, _, err := caddycmd.LoadConfig(flags.file, flags.adapter)
	if err != nil {
		return nil, err
	}
	if file == "" {
		return nil, errors.New("there is no Caddyfile in this folder; name a config with --config")
	}
	for _, found := range gatewaysIn(gjson.ParseBytes(caddy.RemoveMetaFields(config))) {
		var settings map[string]json.RawMessage
		if err := json.Unmarshal([]byte(found.Raw), &settings); err != nil {
			return nil, err
		}
		delete(settings, "handler")
		settings["store"] = caddyconfig.JSON(Store{Bolt: filepath.Join(scratch, "store.db")}, nil)
		if settings["secret"] == nil {
			settings["secret"] = caddyconfig.JSON(secret.Token(""), nil)
		}
		if _, err := ctx.LoadModuleByID(string(new(Handler).CaddyModule().ID), caddyconfig.JSON(settings, nil)); err != nil {
			return nil, err
		}
	}
	app, err := ctx.AppIfConfigured(appID)
	if err != nil {
		return nil, fmt.Errorf("%s has no mcp_gateway", file)
	}
	return app.(*App), nil
}

// gatewaysIn finds the handlers at any depth of routes, in the order of the config.
func gatewaysIn(value gjson.Result) (found []gjson.Result) {
	if value.Get("handler").Str == appID {
		return []gjson.Result{value}
	}
	for _, child := range value.ForEach {
		if value.Type == gjson.JSON {
			found = append(found, gatewaysIn(child)...)
		}
	}
	return found
}
