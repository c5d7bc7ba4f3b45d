package store

import (
	"context"
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"
)

var (
	errUnconfirmed = errors.New("no replica confirmed the command in time, so a failover could undo it; see to the replication")
	errOldMaster   = errors.New("the server is not the master that the sentinels name")
)

// confirming sends commands to a master that Sentinel watches. A command succeeds only
// once a failover cannot undo it, or what it has read: a revocation that is sent again
// after a failure finds nothing to revoke, and must not report success too early.
type confirming struct {
	*redis.Client
	sentinels *sentinels
}

func (c confirming) Get(ctx context.Context, key string) *redis.StringCmd {
	return confirm(ctx, c, func(p redis.Pipeliner) *redis.StringCmd { return p.Get(ctx, key) })
}

func (c confirming) Eval(ctx context.Context, script string, keys []string, args ...any) *redis.Cmd {
	return confirm(ctx, c, func(p redis.Pipeliner) *redis.Cmd { return p.Eval(ctx, script, keys, args...) })
}

func (c confirming) EvalSha(ctx context.Context, hash string, keys []string, args ...any) *redis.Cmd {
	return confirm(ctx, c, func(p redis.Pipeliner) *redis.Cmd { return p.EvalSha(ctx, hash, keys, args...) })
}

// confirm sends a command and its check on one connection, in one round trip.
func confirm[C redis.Cmder](ctx context.Context, c confirming, queue func(redis.Pipeliner) C) C {
	needed, pipeline := c.sentinels.needed.Load(), c.Pipeline()
	command := queue(pipeline)
	var check func() error
	if needed.replicas == 0 {
		info := pipeline.Info(ctx, "server")
		check = func() error {
			if info.Err() == nil && !strings.Contains(info.Val(), "run_id:"+needed.master+"\r\n") {
				return errOldMaster
			}
			return info.Err()
		}
	} else {
		// WAIT covers what came before the connection's own last write, so there has to be
		// one. A full Redis refuses it, and then has only deletions, which are writes too.
		mark := pipeline.Set(ctx, namespace+"mark", "", 0)
		wait := pipeline.Do(ctx, "wait", needed.replicas, milliseconds(c.Options().ReadTimeout/2))
		check = func() error {
			if mark.Err() != nil && !redis.IsOOMError(mark.Err()) {
				return mark.Err()
			}
			confirmed, err := wait.Int()
			if err == nil && confirmed < needed.replicas {
				return errUnconfirmed
			}
			return err
		}
	}
	_, failure := pipeline.Exec(ctx)
	if err := command.Err(); err == nil || errors.Is(err, redis.Nil) {
		if _, fromServer := errors.AsType[redis.Error](failure); failure == nil || fromServer {
			failure = check()
		}
		if failure != nil {
			command.SetErr(failure)
		}
	}
	return command
}
