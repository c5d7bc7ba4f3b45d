package tool_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/tool"
)

func admit(t *testing.T, limiter *inflight.Limiter) (*inflight.Hold, context.Context) {
	hold, err := limiter.Admit("ada")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hold.Release)
	return hold, inflight.With(t.Context(), hold)
}

func TestAWriteByGETIsNotRefusedAfterwards(t *testing.T) {
	surface := build(t, "tools: {it: {operation: GET none, read_only: false}}")
	hold, ctx := admit(t, inflight.New(10, 0))
	result := surface.Tool("it").Run(ctx, tool.Request{Caller: caller}, []byte(`{}`))
	if err := hold.Keep(2 * inflight.Small); !result.Wrote || err != nil {
		t.Errorf("wrote %t, and its result got: %v", result.Wrote, err)
	}
}

func TestOnlyExpressionsOnLargeRepliesWaitForATurnAtTheCPU(t *testing.T) {
	_, ctx := admit(t, inflight.New(10, 64<<20))
	done, err := inflight.Heavy(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	for spec, waits := range map[string]bool{
		`{operation: GET notes, result: length}`:                                false,
		`{operation: GET many, result: length}`:                                 true,
		`{operation: GET many, next: "null"}`:                                   true,
		`{steps: [{operation: GET many, as: first}, {operation: GET missing}]}`: true,
	} {
		it, limited := build(t, "tools: {it: "+spec+"}").Tool("it"), ctx
		if waits {
			var cancel context.CancelFunc
			limited, cancel = context.WithTimeout(ctx, time.Second)
			defer cancel()
		}
		if result := it.Run(limited, tool.Request{Caller: caller}, []byte(`{}`)); errors.Is(result.Err, context.DeadlineExceeded) != waits {
			t.Errorf("%s: got %s, %v", spec, result.Text, result.Err)
		}
	}
}
