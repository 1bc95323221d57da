package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/bloom/bloom"
)

// A tableSet is the tables of a closed database, with their filters in memory.
// Pebble has no multi-get, so this reads its files directly. It relies on what
// write does: each key is set once, and every table is flushed.
type tableSet struct {
	readers []*sstable.Reader
	filters []bloom.View
	rows    []byte
	seeks   int // of a key in a table
}

// openTables needs tables that were written under a policy. Close the set after an error too.
func (s *tableSet) openTables(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if path := filepath.Join(dir, file.Name()); filepath.Ext(path) == ".sst" {
			if err := s.openTable(path); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return err
}

func (s *tableSet) openTable(path string) error {
	file, err := vfs.Default.Open(path)
	if err != nil {
		return err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	reader, err := sstable.NewReader(context.Background(), readable, sstable.ReaderOptions{})
	if err != nil {
		return errors.Join(err, readable.Close())
	}
	s.readers = append(s.readers, reader)
	layout, err := reader.Layout()
	if err != nil {
		return err
	}
	place, ok := layout.FilterByName("fullfilter." + policy(0).Name())
	if !ok {
		return errors.New("it has no filter of ours")
	}
	stored := make([]byte, place.Length) // Pebble never compresses a filter.
	if _, err := file.ReadAt(stored, int64(place.Offset)); err != nil {
		return err
	}
	view, err := bloom.NewView(stored)
	if err != nil {
		return err
	}
	s.filters = append(s.filters, view)
	return view.Verify()
}

func (s *tableSet) close() (err error) {
	for _, reader := range s.readers {
		err = errors.Join(err, reader.Close())
	}
	return err
}

// multiGet returns the value of each key, or nil. It asks all the filters in one
// call, and then seeks in each table only the keys that its filter passed.
func (s *tableSet) multiGet(keys []string) ([][]byte, error) {
	rowBytes := (len(keys) + 7) / 8
	s.rows = append(s.rows[:0], make([]byte, len(s.filters)*rowBytes)...)
	bloom.MayContainAcross(s.filters, bloom.Strings(keys), s.rows)

	values := make([][]byte, len(keys))
	for table, reader := range s.readers {
		row := s.rows[table*rowBytes:]
		for k, key := range keys {
			if row[k/8]>>(k%8)&1 == 0 || values[k] != nil {
				continue
			}
			s.seeks++
			var err error
			if values[k], err = seek(reader, key); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// seek returns a copy of the key's value in one table, or nil.
func seek(table *sstable.Reader, key string) (_ []byte, err error) {
	iter, err := table.NewIter(sstable.NoTransforms, nil, nil, sstable.AssertNoBlobHandles)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, iter.Close()) }()
	found := iter.SeekGE([]byte(key), 0)
	if found == nil || string(found.K.UserKey) != key {
		return nil, iter.Error()
	}
	value, _, err := found.Value(nil)
	return append([]byte{}, value...), err
}

// multiGetTrial writes a database, and looks up as many stored keys as absent ones,
// 16 at a time. It checks every value, and returns how many lookups and seeks it made.
func multiGetTrial(keys, absent []string) (lookups, seeks int, err error) {
	dir, err := os.MkdirTemp("", "bloom-lsm-")
	if err != nil {
		return 0, 0, err
	}
	var set tableSet
	defer func() { err = errors.Join(err, set.close(), os.RemoveAll(dir)) }()
	if err := write(dir, policy(0.01), keys); err != nil {
		return 0, 0, err
	}
	if err := set.openTables(dir); err != nil {
		return 0, 0, err
	}
	const half = 8
	for at, end := 0, min(len(keys), len(absent)); at < end; at += half {
		stored := keys[at:min(at+half, end)]
		asked := slices.Concat(stored, absent[at:][:len(stored)])
		values, err := set.multiGet(asked)
		if err != nil {
			return 0, 0, err
		}
		for k, value := range values {
			if k < len(stored) && string(value) != string(valueOf(asked[k])) || k >= len(stored) && value != nil {
				return 0, 0, fmt.Errorf("key %q has the wrong value %q", asked[k], value)
			}
		}
		lookups += len(asked)
	}
	return lookups, set.seeks, nil
}
