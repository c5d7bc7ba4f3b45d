// Command resumegate is standard Caddy with the mcp_gateway module and a demo.
package main

import (
	_ "time/tzdata" // As in Caddy's own main.

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard"

	_ "github.com/resumegate/resumegate/caddymodule"
)

func main() {
	caddycmd.Main()
}
