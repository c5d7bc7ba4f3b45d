package pdf

import (
	"context"
	"time"

	"github.com/resumegate/resumegate/gateway/inflight"
)

// budget is the time that is left for reading one PDF.
type budget struct {
	left time.Duration
	// expire stops the work.
	expire func()
}

// spend does one step, such as drawing a page, in a turn at the cores that heavy work
// may use. Other users have their turns between steps, and that wait is not counted.
func (b *budget) spend(ctx context.Context, step func() error) error {
	done, err := inflight.Heavy(ctx)
	if err != nil {
		return err
	}
	defer done()
	start, timer := time.Now(), time.AfterFunc(b.left, b.expire)
	defer timer.Stop()
	err = step()
	b.left -= time.Since(start)
	return err
}
