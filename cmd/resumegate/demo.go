package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"
	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	"github.com/spf13/cobra"

	"github.com/resumegate/resumegate/gateway/page"
	"github.com/resumegate/resumegate/internal/sample"
)

// demoProfiles are those that the sample product backs. The first is served at /mcp.
var demoProfiles = []string{"standard", "cvgen", "hiresweep", "cvpitch"}

func init() {
	caddycmd.RegisterCommand(caddycmd.Command{
		Name:  "demo",
		Usage: "[--listen ADDR] [--data DIR] [--json]",
		Short: "Runs the gateway in front of a sample resume product",
		Long:  "Starts a small resume product and the gateway on loopback, with two sample users, and prints how to connect each client.",
		CobraFunc: func(command *cobra.Command) {
			listen := command.Flags().String("listen", "127.0.0.1:8080", "The loopback address to serve on; port 0 picks a free one")
			data := command.Flags().String("data", "", "A folder to keep the data in (default: a temporary one, removed on exit)")
			asJSON := command.Flags().Bool("json", false, "Print one line of JSON once ready, instead of instructions")
			command.Args = cobra.NoArgs
			command.RunE = func(*cobra.Command, []string) error { return runDemo(*listen, *data, *asJSON) }
		},
	})
}

func runDemo(listen, data string, asJSON bool) (err error) {
	stopped := make(chan os.Signal, 1)
	signal.Notify(stopped, os.Interrupt, syscall.SIGTERM)
	if listen, err = freeLoopback(listen); err != nil {
		return err
	}
	if data == "" {
		if data, err = os.MkdirTemp("", "resumegate-demo"); err != nil {
			return err
		}
		defer os.RemoveAll(data)
	}
	product, err := sample.Open(filepath.Join(data, "product"))
	if err != nil {
		return err
	}
	defer product.Close()
	users, err := product.Seed()
	if err != nil {
		return err
	}
	product.Links = []sample.Link{{Label: "Connect", URL: "/mcp/connect"}, {Label: "Assistants", URL: "/mcp/account"}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: product, ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // It ends only by Close.

	running := newDemo("http://"+listen, users)
	config, _, err := caddyconfig.GetAdapter("caddyfile").Adapt([]byte(running.caddyfile(listen, listener.Addr().String(), data)), nil)
	if err != nil {
		return err
	}
	if err := caddy.Load(config, true); err != nil {
		return err
	}
	if err = running.print(os.Stdout, asJSON); err == nil {
		<-stopped
	}
	return errors.Join(err, caddy.Stop())
}

// freeLoopback returns the address with its port chosen. Caddy itself would
// share a port that another Caddy holds, and each would get half the requests.
func freeLoopback(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("--listen takes a host and a port, such as 127.0.0.1:8080: %w", err)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	if !page.Loopback(&url.URL{Host: net.JoinHostPort(host, port)}) {
		return "", fmt.Errorf("the demo serves on loopback only, and %s is not", host)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return net.JoinHostPort(host, port), listener.Close()
}

func (d demo) caddyfile(listen, product, data string) string {
	var gateways strings.Builder
	for _, profile := range demoProfiles {
		fmt.Fprintf(&gateways, `
			mcp_gateway %s {
				upstream http://%s/api/v1
				profile %s
				oauth server {
					login session
				}
				store bolt `+"`%s`"+`
			}`, d.Endpoints[profile], product, profile, filepath.Join(data, "gateway.db"))
	}
	host, port, _ := net.SplitHostPort(listen)
	return fmt.Sprintf(`{
			admin off
			persist_config off
			grace_period 2s
			storage file_system `+"`%s`"+`
			log {
				include http.handlers.mcp_gateway
				level WARN
				format filter {
					request>headers>X-Api-Key delete
				}
			}
		}
		http://:%s {
			bind %s
			%s
			reverse_proxy %s
		}`, filepath.Join(data, "caddy"), port, host, gateways.String(), product)
}
