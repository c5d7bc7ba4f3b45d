package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/resumegate/resumegate/gateway/endpoint"
)

// Caddy's version command cannot be replaced. Our line follows its own, which scripts may read.
func init() {
	cobra.OnFinalize(func() {
		if slices.Equal(os.Args[1:], []string{"version"}) {
			fmt.Println("resumegate", endpoint.Version())
		}
	})
}
