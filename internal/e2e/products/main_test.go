// Package products walks each built-in profile through a running Caddy.
package products

import (
	"os"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
)

func TestMain(m *testing.M) {
	rig.Main()
	os.Exit(m.Run())
}
