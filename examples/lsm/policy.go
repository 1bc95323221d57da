package main

import (
	"encoding"

	"github.com/cockroachdb/pebble/v2"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/ribbon"
)

// A policy is a pebble.FilterPolicy that gives each table a filter of this rate.
type policy float64

// Name is recorded in each table. It leaves the rate out: a stored filter
// describes itself, so tables keep their filters when the rate is changed.
func (policy) Name() string { return "bloom.bloom" }

// MayContain probes the filter where it lies in Pebble's block cache. Pebble
// has checked the block's checksum, so the view needs no Verify.
func (policy) MayContain(_ pebble.FilterType, filter, key []byte) bool {
	view, err := bloom.NewView(filter)
	return err != nil || view.MayContain(key) // An unreadable filter must not hide a key.
}

func (p policy) NewWriter(pebble.FilterType) pebble.FilterWriter { return &writer{build: p.build} }

func (p policy) build(keys bloom.Keys) (encoding.BinaryAppender, error) {
	filter, err := bloom.New(keys.Len(), float64(p))
	if err == nil {
		filter.AddBatch(keys)
	}
	return filter, err
}

// A ribbonPolicy is a policy whose filters take less of the cache, and longer to
// build. A table never changes, so it has no use for a filter that can.
type ribbonPolicy float64

func (ribbonPolicy) Name() string { return "bloom.ribbon" }

func (ribbonPolicy) MayContain(_ pebble.FilterType, filter, key []byte) bool {
	view, err := ribbon.NewView(filter)
	return err != nil || view.MayContain(key)
}

func (p ribbonPolicy) NewWriter(pebble.FilterType) pebble.FilterWriter {
	return &writer{build: p.build}
}

func (p ribbonPolicy) build(keys bloom.Keys) (encoding.BinaryAppender, error) {
	return ribbon.Build(keys, float64(p))
}

// A writer keeps hashes until the table ends, and the number of keys is known.
type writer struct {
	build  func(bloom.Keys) (encoding.BinaryAppender, error)
	hashes []uint64
}

func (w *writer) AddKey(key []byte) {
	hash := bloom.Hash(key, 0)
	if n := len(w.hashes); n == 0 || w.hashes[n-1] != hash { // Keys come sorted, with repeats.
		w.hashes = append(w.hashes, hash)
	}
}

// Finish cannot return an error. On one it writes no filter, which passes every key.
func (w *writer) Finish(dst []byte) []byte {
	hashes := w.hashes
	w.hashes = w.hashes[:0]
	filter, err := w.build(bloom.Hashes(hashes))
	if err != nil {
		return dst
	}
	stored, err := filter.AppendBinary(dst)
	if err != nil {
		return dst
	}
	return stored
}
