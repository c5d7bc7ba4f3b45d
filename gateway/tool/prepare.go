package tool

import (
	"context"
	"time"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/inflight"
)

// prepareTime is longer than other expressions get, since this one may convert a whole document.
const prepareTime = 5 * time.Second

// prepare changes the arguments as the tool's prepare says, if it has one. An
// argument that it does not name keeps its bytes, and so the order of its keys.
func (c *restCall) prepare(ctx context.Context, args arguments) error {
	r := c.tool
	if r.spec.Prepare == nil {
		return nil
	}
	done, err := inflight.Heavy(ctx)
	if err != nil {
		return err
	}
	defer done()
	given := expr.DecodeArguments(args)
	output, err := r.spec.Prepare.Within(prepareTime).Arguments(ctx, given, expr.Vars{Args: given, Origin: r.surface.options.Origin})
	if err != nil {
		return err
	}
	for _, name := range r.names {
		if value := output[name]; isNull(value) {
			delete(args, name)
		} else if value != nil {
			args[name] = value
		}
	}
	c.prepared = expr.DecodeArguments(output)
	return nil
}
