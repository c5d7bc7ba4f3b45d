package caddymodule

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/caddyserver/caddy/v2"

	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
)

const (
	// memoryBytes bounds what all gateways of a process remember of callers' reads.
	memoryBytes = 7 << 20
	secretPath  = "mcp_gateway/secret"
	minSecret   = 32
)

// pool holds what outlives a config. On a reload the new config is provisioned
// while the old one's requests still run, and both must use the same store.
var pool = caddy.NewUsagePool()

type pooledStore struct{ store.Store }

func (p pooledStore) Destruct() error { return p.Close() }

type pooledMemory struct{ *document.Memory }

func (pooledMemory) Destruct() error { return nil }

func share[T caddy.Destructor](h *Handler, key string, create func() (T, error)) (T, error) {
	value, _, err := pool.LoadOrNew(key, func() (caddy.Destructor, error) { return create() })
	if err != nil {
		return *new(T), err
	}
	h.shared = append(h.shared, key)
	return value.(T), nil
}

func (h *Handler) takeShared() error {
	choice := Store{Bolt: filepath.Join(caddy.AppDataDir(), "mcp_gateway", "store.db")}
	if h.Store != nil {
		choice = *h.Store
	}
	if (choice.Bolt == "") == (choice.Redis == "") {
		return errors.New("store takes one of bolt and redis")
	}
	if choice.Bolt != "" {
		var err error
		if choice.Bolt, err = filepath.Abs(choice.Bolt); err != nil {
			return err
		}
	}
	opened, err := share(h, "store "+choice.Bolt+choice.Redis, func() (pooledStore, error) {
		if choice.Bolt != "" {
			return pooledStore{store.OpenBolt(choice.Bolt)}, nil
		}
		redis, err := store.OpenRedis(choice.Redis)
		return pooledStore{redis}, err
	})
	if err != nil {
		return fmt.Errorf("store: %w", err)
	}
	memory, err := share(h, "memory", func() (pooledMemory, error) { return pooledMemory{document.NewMemory(memoryBytes)}, nil })
	h.options.Store, h.options.Memory = opened.Store, memory.Memory
	return err
}

// masterSecret returns this gateway's own key, derived from the configured
// secret or from the one in Caddy's storage.
func (h *Handler) masterSecret(ctx caddy.Context) (secret.Key, error) {
	text := h.Secret
	if text == "" {
		stored, err := storedSecret(ctx)
		if err != nil {
			return secret.Key{}, fmt.Errorf("the secret at %s in Caddy's storage: %w", secretPath, err)
		}
		text = string(stored)
	}
	if len(text) < minSecret {
		return secret.Key{}, fmt.Errorf("the secret must have at least %d characters", minSecret)
	}
	return secret.KeyOf(text).Derive(h.options.URL.String()), nil
}

func storedSecret(ctx caddy.Context) (value []byte, err error) {
	storage := ctx.Storage()
	if value, err = storage.Load(ctx, secretPath); !errors.Is(err, fs.ErrNotExist) {
		return value, err
	}
	// Nodes that start together must end up with one secret.
	if err := storage.Lock(ctx, "mcp_gateway_secret"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, storage.Unlock(ctx, "mcp_gateway_secret")) }()
	if value, err = storage.Load(ctx, secretPath); !errors.Is(err, fs.ErrNotExist) {
		return value, err
	}
	value = []byte(secret.Token(""))
	return value, storage.Store(ctx, secretPath, value)
}
