package main

import (
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bloom/bloom"
)

// A store stands for a slow database whose items are added, but never changed.
type store struct {
	items sync.Map
	delay time.Duration
	reads atomic.Int64
}

func (s *store) get(key string) (value any, ok bool) {
	s.reads.Add(1)
	time.Sleep(s.delay)
	return s.items.Load(key)
}

// A cache stands in front of a store, for any number of goroutines. It evicts
// nothing; one that runs for long would, and would swap seen for an empty
// filter whenever it filled.
type cache struct {
	store  *store
	items  sync.Map
	exists *bloom.SyncFilter // the keys in the store
	seen   *bloom.SyncFilter // the keys that have been read from it

	stopped, admitted atomic.Int64
}

// newCache takes an empty store that will get up to capacity items, all through put.
func newCache(s *store, capacity int) (*cache, error) {
	exists, err := bloom.NewSync(capacity, 0.01)
	if err != nil {
		return nil, err
	}
	seen, err := bloom.NewSync(capacity, 0.01)
	if err != nil {
		return nil, err
	}
	return &cache{store: s, exists: exists, seen: seen}, nil
}

// save stores the filters in dir, and may run beside puts and gets. The files have
// every key whose put had returned when it began.
func (c *cache) save(dir string) error {
	return errors.Join(c.exists.Save(filepath.Join(dir, existsFile)), c.seen.Save(filepath.Join(dir, seenFile)))
}

const existsFile, seenFile = "exists.bloom", "seen.bloom"

// restoreCache returns a cache with no items and the filters that save stored, which
// spares it a scan of the store. Keys that the store got after the save began must be
// put again, from its log, before the first get: until then the cache denies them.
func restoreCache(s *store, dir string) (*cache, error) {
	exists, err := bloom.LoadSync(filepath.Join(dir, existsFile))
	if err != nil {
		return nil, err
	}
	seen, err := bloom.LoadSync(filepath.Join(dir, seenFile))
	if err != nil {
		return nil, err
	}
	return &cache{store: s, exists: exists, seen: seen}, nil
}

func (c *cache) put(key string, value any) {
	c.exists.AddString(key) // First, so that the filter never denies what the store has.
	c.store.items.LoadOrStore(key, value)
}

func (c *cache) get(key string) (value any, ok bool) {
	if value, ok = c.items.Load(key); ok {
		return value, true
	}
	hash := bloom.Hash([]byte(key), c.exists.Seed()) // One hash serves all filters of one seed.
	if !c.exists.MayContainHash(hash) {
		c.stopped.Add(1)
		return nil, false
	}
	value, ok = c.store.get(key)
	// Many items are asked for only once. Waiting for a second sighting keeps them out.
	if ok && c.seen.TestAndAddHash(hash) {
		if _, loaded := c.items.LoadOrStore(key, value); !loaded {
			c.admitted.Add(1)
		}
	}
	return value, ok
}
