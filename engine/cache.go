package engine

import (
	"crypto/sha256"
	"io"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// DuckDB evaluates a filtered function twice, a chunk of rows at a time, and ner and
// relations share a pass. So the cache holds a chunk for each call that has run at once, and half
// of one more, since DuckDB may hold a few filtered rows back.
const (
	chunkRows     = 2048
	maxCacheBytes = 256 << 20
)

type cacheKey [sha256.Size]byte

func newCacheKey(variant, text string) (key cacheKey) {
	hash := sha256.New()
	_, _ = io.WriteString(hash, variant+"\x00")
	_, _ = io.WriteString(hash, text)
	hash.Sum(key[:0])
	return key
}

// cache holds the latest results, in memory only.
type cache struct {
	mutex           sync.Mutex
	entries         *simplelru.LRU[cacheKey, result]
	bytes, maxBytes int
	calls, maxCalls int
}

func newCache(maxEntries, maxBytes int) *cache {
	c := &cache{maxBytes: maxBytes}
	// NewLRU fails only for a size below one.
	c.entries, _ = simplelru.NewLRU(maxEntries, func(_ cacheKey, r result) { c.bytes -= r.Size() })
	return c
}

// reserve grows the cache by a call's chunk. release ends the call.
func (c *cache) reserve() (release func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.calls++; c.calls > c.maxCalls {
		c.maxCalls = c.calls
		c.entries.Resize(c.calls*chunkRows + chunkRows/2)
	}
	return func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.calls--
	}
}

func (c *cache) get(key cacheKey) (result, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.entries.Get(key)
}

func (c *cache) add(key cacheKey, r result) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, r)
	for c.bytes += r.Size(); c.bytes > c.maxBytes; {
		c.entries.RemoveOldest()
	}
}

func (c *cache) clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries.Purge()
}
