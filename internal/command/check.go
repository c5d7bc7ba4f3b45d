package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/caddyserver/caddy/v2"
	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	"github.com/spf13/cobra"

	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/internal/command/check"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// Provisioned lists the gateways that have been provisioned in a context, one
// for each public URL. The Caddy module supplies it.
type Provisioned func(caddy.Context) []check.Deployment

func checkCommand(provisioned Provisioned) *cobra.Command {
	command := &cobra.Command{
		Use:   "check [--config <path> [--adapter <name>]] [--key|--login|--cookie|--token|--user <value>] [--other-key|... <value>] [--write] [--id <id>] [--url <url>]",
		Short: "Tries a deployment and says what to fix",
		Long: `Tries each gateway of a config against its upstream and at its public URL, and
prints what passed and how to fix what failed. It needs a user to read as, given
in the way that the deployment's users sign in. Without --write it changes no
data. It can run beside the server or before it is started. The exit status is
1 on any failure. A warn is no failure, nor is a skip, which marks a check that
lacks what it needs.

Where a deployment takes both keys and a login, give both: reads use the login,
which is signed out afterwards. The check of client IDs fetches Claude Code's
metadata document from claude.ai, so it needs the same HTTPS_PROXY as Caddy.

--write changes only a resume that it has created, named mcp-check- and eight
random characters. It needs the tools create_resume and delete_resume, or for a
document such as letter, create_letter and delete_letter. Without --write, the
product is trusted to refuse a stale write.`,
		Args: cobra.NoArgs,
	}
	var config configFlags
	config.declare(command, "Configuration file (default: the Caddyfile in this folder)")
	user, other := userFlags(command, "", "A user's "), userFlags(command, "other-", "A second user's ")
	var settings check.Settings
	command.Flags().BoolVar(&settings.Write, "write", false, "Also prove a patch, a stale write and an undo, on a resume that is created and then deleted")
	command.Flags().StringVar(&settings.ID, "id", "", "The id of one of the user's resumes, where the profile has no list")
	only := command.Flags().String("url", "", "The public URL of the one gateway to check (default: all)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		// Neither an interrupt nor a closed pipe may end the process before it has deleted what it created.
		signal.Ignore(syscall.SIGPIPE)
		interruptible, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		settings.User, settings.Other = user(), other()
		scratch, err := os.MkdirTemp("", "resumegate-check")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		root, err := quietContext()
		if err != nil {
			return err
		}
		ctx, cleanUp := caddy.NewContext(root)
		defer cleanUp()
		proxies, err := provisionGateways(ctx, config, scratch)
		if err != nil {
			return err
		}
		deployments, err := choose(provisioned(ctx), *only, len(settings.User)+len(settings.Other) > 0 || settings.Write)
		if err != nil {
			return err
		}
		for i, d := range deployments {
			deployments[i].Proxies = proxies[d.Options.URL.String()]
		}
		return check.Run(interruptible, command.OutOrStdout(), deployments, settings)
	}
	return command
}

// userFlags declares the flags that stand for one user, and returns what reads those that are given.
func userFlags(command *cobra.Command, prefix, whose string) func() check.User {
	values := map[check.Flag]func() string{}
	for flag, usage := range map[check.Flag]string{
		check.Key:    "API key of the product",
		check.Login:  "NAME:PASSWORD, for a password login",
		check.Cookie: "Cookie header from their browser, for a cookie login",
		check.Token:  "access token, for a provider login or oauth issuer",
		check.UserID: "id, where the upstream gets a configured credential",
	} {
		name := prefix + string(flag)
		values[flag] = keyFlag(command, name, "RESUMEGATE_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_")), whose+usage)
	}
	return func() check.User {
		user := check.User{}
		for flag, value := range values {
			if value() != "" {
				user[flag] = value()
			}
		}
		return user
	}
}

// choose returns the gateway with this URL or, given "", all of them. A user's credential
// belongs to one product, so it is never sent to several upstreams.
func choose(all []check.Deployment, only string, asUser bool) ([]check.Deployment, error) {
	var urls []string
	mixed := false
	for _, d := range all {
		if d.Options.URL.String() == strings.TrimRight(only, "/") {
			return []check.Deployment{d}, nil
		}
		urls = append(urls, d.Options.URL.String())
		mixed = mixed || d.Options.Upstream.Host != all[0].Options.Upstream.Host
	}
	switch {
	case only != "":
		return nil, fmt.Errorf("the config has no gateway at %s; it has %s", only, strings.Join(urls, ", "))
	case mixed && asUser:
		return nil, fmt.Errorf("the gateways have different upstreams, so say with --url which one to check: %s", strings.Join(urls, ", "))
	}
	return all, nil
}

// provisionGateways provisions a config's gateways. It leaves out the rest of
// the config, which could get certificates or open log files. The gateways are
// not started, so they deliver no webhook, and they use neither the server's
// store nor the secret in its storage. It returns what is proxied behind each, by its URL.
func provisionGateways(ctx caddy.Context, flags configFlags, scratch string) (map[string][]string, error) {
	config, file, _, err := caddycmd.LoadConfig(flags.file, flags.adapter)
	if err != nil {
		return nil, err
	}
	if file == "" {
		return nil, errors.New("there is no Caddyfile in this folder; name a config with --config")
	}
	whole, proxies := rawjson.Compact(caddy.RemoveMetaFields(config)), map[string][]string{}
	handlers := gatewaysIn(whole)
	if len(handlers) == 0 {
		return nil, fmt.Errorf("%s has no mcp_gateway", file)
	}
	for _, handler := range handlers {
		settings := map[string]json.RawMessage{"secret": rawjson.Marshal(secret.Token(""))}
		if err := json.Unmarshal([]byte(handler), &settings); err != nil {
			return nil, err
		}
		delete(settings, "handler")
		settings["store"] = rawjson.Marshal(map[string]string{"bolt": filepath.Join(scratch, "store.db")})
		loaded, err := ctx.LoadModuleByID("http.handlers.mcp_gateway", rawjson.Marshal(settings))
		if err != nil {
			return nil, err
		}
		url := loaded.(interface{ PublicURL() string }).PublicURL()
		proxies[url] = append(proxies[url], proxiesBehind(whole, handler)...)
	}
	return proxies, nil
}

// gatewaysIn returns the JSON of each mcp_gateway handler, at any depth of
// routes, in the order of the config.
func gatewaysIn(value string) (found []string) {
	if rawjson.Text(rawjson.Get(value, "handler")) == "mcp_gateway" {
		return []string{value}
	}
	for _, child := range rawjson.Children(value) {
		found = append(found, gatewaysIn(child)...)
	}
	return found
}
