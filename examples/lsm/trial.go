package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/cockroachdb/pebble/v2"
)

// The keys are dealt into this many tables whose ranges overlap, as they do in
// a database that is being written. A lookup must consider each of them.
const tables = 4

func open(dir string, filter pebble.FilterPolicy, readOnly bool) (*pebble.DB, error) {
	options := &pebble.Options{
		ReadOnly: readOnly,
		Logger:   quietLogger{pebble.DefaultLogger},
		// Every trial gets the same tables, and a cache smaller than the made-up data.
		DisableAutomaticCompactions: true,
		L0StopWritesThreshold:       math.MaxInt32,
		MemTableSize:                16 << 20,
		CacheSize:                   4 << 20,
	}
	options.Levels[0].FilterPolicy = filter // Later levels inherit it.
	options.TargetFileSizes[0] = 16 << 20
	return pebble.Open(dir, options)
}

type quietLogger struct{ pebble.Logger }

func (quietLogger) Infof(string, ...any) {}

func valueOf(key string) []byte { return fmt.Appendf(nil, "%100s", key) }

// write makes a database of keys, and closes it.
func write(dir string, filter pebble.FilterPolicy, keys []string) (err error) {
	db, err := open(dir, filter, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	for table := range tables {
		for i := table; i < len(keys); i += tables {
			if err := db.Set([]byte(keys[i]), valueOf(keys[i]), pebble.NoSync); err != nil {
				return err
			}
		}
		if err := db.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// A result is what lookups of absent keys cost.
type result struct {
	filterBytes     uint64
	bitsPerKey      float64
	probes, passed  int64 // of the tables' filters
	blocksFromFiles int64
}

// read reopens the database, looks up the absent keys, and checks the others.
func read(dir string, filter pebble.FilterPolicy, keys, absent []string) (r result, err error) {
	db, err := open(dir, filter, true)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	for _, key := range absent {
		if err := expect(db, key, nil); err != nil {
			return r, err
		}
	}
	metrics := db.Metrics()
	r.probes, r.passed = metrics.Filter.Hits+metrics.Filter.Misses, metrics.Filter.Misses
	r.blocksFromFiles = metrics.BlockCache.Misses

	for _, key := range keys {
		if err := expect(db, key, valueOf(key)); err != nil {
			return r, err
		}
	}
	r.filterBytes, r.bitsPerKey, err = filterSize(db)
	return r, err
}

// expect checks the value of key. Nil stands for none.
func expect(db *pebble.DB, key string, want []byte) error {
	value, closer, err := db.Get([]byte(key))
	if errors.Is(err, pebble.ErrNotFound) && want == nil {
		return nil
	}
	if err != nil {
		return fmt.Errorf("key %q: %w", key, err)
	}
	if !bytes.Equal(value, want) {
		err = fmt.Errorf("key %q has the value %q, not %q", key, value, want)
	}
	return errors.Join(err, closer.Close())
}

func filterSize(db *pebble.DB) (size uint64, bitsPerKey float64, err error) {
	levels, err := db.SSTables(pebble.WithProperties())
	var keys uint64
	for _, level := range levels {
		for _, table := range level {
			size += table.Properties.FilterSize
			keys += table.Properties.NumEntries
		}
	}
	return size, 8 * float64(size) / float64(keys), err
}
