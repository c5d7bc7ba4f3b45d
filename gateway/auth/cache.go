package auth

import (
	"crypto/sha256"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// now is the package's clock, which tests move.
var now = time.Now

// digest stands for a credential in memory, so that no cache is keyed by a secret.
type digest [sha256.Size]byte

func digestOf(text string) digest {
	var buffer [128]byte // Holds a usual key without an allocation.
	return sha256.Sum256(append(buffer[:0], text...))
}

// newCache returns a plain LRU. The expiring kind runs a goroutine that cannot
// be stopped, so entries carry their own expiry.
func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // It fails only for a size below one.
	return cache
}

// entryOf returns a key's entry, and makes one if there is none.
func entryOf[K comparable, V any](cache *lru.Cache[K, V], key K, create func() V) V {
	if entry, ok := cache.Get(key); ok {
		return entry
	}
	entry := create()
	if raced, ok, _ := cache.PeekOrAdd(key, entry); ok {
		return raced
	}
	return entry
}
