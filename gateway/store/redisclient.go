package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	redisDialTimeout  = time.Second
	redisReplyTimeout = 2 * time.Second
	redisConnections  = 32

	// namespace starts every Redis key and is spelled out in redis.lua too.
	namespace = "resumegate:"
)

var errNotAnswering = errors.New("it is not answering")

// redisClient is go-redis set up to fail fast, and never to send a write twice.
type redisClient struct {
	*redis.Client
	// durable is for commands that a failover must not undo.
	durable commands
	// sentinels is nil for a single server.
	sentinels *sentinels
	// place names the server in errors.
	place string
	// Once a call has timed out, one caller at a time probes the server. The
	// others are refused, instead of each waiting for a time-out of its own.
	timedOut, probing atomic.Bool
}

// commands are what the store reads and writes with.
type commands interface {
	redis.Scripter
	Get(ctx context.Context, key string) *redis.StringCmd
}

func newRedisClient(address string) (*redisClient, error) {
	address = strings.TrimSpace(address)
	if strings.Contains(address, "master_name=") {
		return newFailoverClient(address)
	}
	options, err := redis.ParseURL(address)
	if err != nil {
		return nil, badURL(address, "redis://user:password@host:6379/0", err)
	}
	options.OnConnect = claimFormat
	client := redis.NewClient(failingFast(options))
	return &redisClient{Client: client, durable: client, place: options.Addr}, nil
}

// newFailoverClient returns a client that finds the master through sentinels.
func newFailoverClient(address string) (*redisClient, error) {
	const form = "redis://:sentinel-password@host1:26379/0?addr=host2:26379&master_name=name&password=password"
	options, err := redis.ParseFailoverURL(address)
	if err != nil {
		return nil, badURL(address, form, err)
	}
	if options.MasterName == "" || options.ReplicaOnly || options.RouteByLatency || options.RouteRandomly || options.ReadTimeout < 0 {
		return nil, errors.New("a Sentinel URL needs a master_name and a read_timeout above 0, and cannot have replica_only, route_by_latency or route_randomly")
	}
	plain := failingFast(&redis.Options{
		DialTimeout: options.DialTimeout, ReadTimeout: options.ReadTimeout, PoolTimeout: options.PoolTimeout, PoolSize: options.PoolSize, TLSConfig: options.TLSConfig,
	})
	options.DialTimeout, options.ReadTimeout, options.PoolTimeout, options.PoolSize = plain.DialTimeout, plain.ReadTimeout, plain.PoolTimeout, plain.PoolSize
	options.MaxRetries, options.Protocol, options.DisableIdentity, options.Dialer = plain.MaxRetries, plain.Protocol, plain.DisableIdentity, plain.Dialer
	options.PipelinePoolSize, options.DialerRetries = -1, 1
	client, watched := redis.NewFailoverClient(options), watchSentinels(options)
	// In the failover options it would run on the sentinels too.
	client.Options().OnConnect = claimFormat
	place := "the master that the sentinels " + strings.Join(options.SentinelAddrs, ", ") + " name"
	return &redisClient{Client: client, durable: confirming{client, watched}, sentinels: watched, place: place}, nil
}

func badURL(address, form string, err error) error {
	// The library's error may quote the URL, or a part of a password that was not encoded.
	if _, unparsed := errors.AsType[*url.Error](err); unparsed || strings.Contains(address, "@") || strings.Contains(address, "password") {
		err = errors.New("check its form, and percent-encode any / ? # & + or % in a password")
	}
	return fmt.Errorf("the Redis URL must look like %s, or rediss:// for TLS: %w", form, err)
}

// failingFast completes a client's options. go-redis's logger is global, and other
// modules may rely on it, so it is left alone. It logs neither credentials nor commands.
func failingFast(options *redis.Options) *redis.Options {
	options.DialTimeout = cmp.Or(options.DialTimeout, redisDialTimeout)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, redisReplyTimeout)
	options.PoolTimeout = cmp.Or(options.PoolTimeout, redisReplyTimeout)
	options.PoolSize = cmp.Or(options.PoolSize, redisConnections)
	// A command whose reply was lost may have run, and ours are not idempotent.
	options.MaxRetries = -1
	// RESP2 has no pushes, so an idle connection with bytes to read is a dead one.
	options.Protocol = 2
	options.DisableIdentity = true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	options.Dialer = redisDialer(redis.NewDialer(options))
	return options
}

func (c *redisClient) Close() error {
	if c.sentinels != nil {
		c.sentinels.close()
	}
	return c.Client.Close()
}

// claimFormat marks an empty database with our format, and refuses one in another.
func claimFormat(ctx context.Context, conn *redis.Conn) error {
	found, err := conn.Get(ctx, namespace+"format").Result()
	if errors.Is(err, redis.Nil) {
		return conn.SetNX(ctx, namespace+"format", format, 0).Err()
	}
	if err != nil {
		return err
	}
	return checkFormat(found)
}

// call runs one command, unless the server has stopped answering. A missing key is no error.
func (c *redisClient) call(ctx context.Context, command func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.timedOut.Load() {
		if !c.probing.CompareAndSwap(false, true) {
			return c.describe(errNotAnswering)
		}
		defer c.probing.Store(false)
	}
	err := command()
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	failure, ok := errors.AsType[net.Error](err)
	c.timedOut.Store(ok && failure.Timeout())
	switch {
	case err == nil, errors.Is(err, redis.Nil):
		return nil
	case errors.Is(err, redis.ErrClosed):
		return errClosed
	}
	return c.describe(err)
}

func (c *redisClient) describe(err error) error {
	return fmt.Errorf("cannot use Redis at %s: %w", c.place, err)
}

// run calls a script, which is one atomic step, and returns its reply.
func (c *redisClient) run(ctx context.Context, script *redis.Script, args ...any) *redis.Cmd {
	via := c.durable
	if script == takeScript {
		via = c.Client // A failover may forget a few calls of a rate limit.
	}
	reply := redis.NewCmd(ctx)
	err := c.call(ctx, func() error {
		reply = script.Run(ctx, via, nil, args...)
		return reply.Err()
	})
	reply.SetErr(err)
	return reply
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

func redisDialer(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			unused, _ := net.Pipe()
			return failedConn{unused, err}, nil //nolint:nilerr // The connection carries it.
		}
		if secure, ok := conn.(*tls.Conn); ok {
			return peekableTLS{secure}, nil
		}
		return conn, nil
	}
}

// failedConn reports a failed dial on first use. If go-redis saw the failures it
// would log each one, then stop dialling and leave recovery to a goroutine that
// outlives Close.
type failedConn struct {
	net.Conn
	err error
}

func (c failedConn) Read([]byte) (int, error)  { return 0, c.err }
func (c failedConn) Write([]byte) (int, error) { return 0, c.err }

// peekableTLS lets the pool see that the server has closed an idle connection,
// as it can without TLS, so that a caller is not the one to find out.
type peekableTLS struct{ *tls.Conn }

func (c peekableTLS) SyscallConn() (syscall.RawConn, error) {
	return c.NetConn().(syscall.Conn).SyscallConn()
}
