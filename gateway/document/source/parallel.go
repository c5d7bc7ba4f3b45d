package source

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// InParallel calls work with each number below count, a few at a time, until one fails or ctx ends.
func InParallel(ctx context.Context, count, atOnce int, work func(ctx context.Context, i int) error) error {
	// The call's arena is for one goroutine.
	group, ctx := errgroup.WithContext(rawjson.WithArena(ctx, nil))
	group.SetLimit(atOnce)
	var panicked atomic.Pointer[any]
	for i := range count {
		group.Go(func() error {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			if err := ctx.Err(); err != nil {
				return err
			}
			return work(ctx, i)
		})
	}
	err := group.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause) // The caller's goroutine recovers, so it costs only this request.
	}
	return err
}
