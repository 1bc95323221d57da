// Package settings is what package bloom's options set, for every kind of filter.
package settings

import "github.com/bloom/bloom/internal/memory"

// Options is the result of a list of options. Its fields are unexported, since
// they would show through bloom.Option.
type Options struct {
	seed  uint64
	pages memory.Pages
}

// Apply returns what a list of bloom.Option sets.
func Apply[F ~func(*T), T ~struct {
	seed  uint64
	pages memory.Pages
}](opts []F) Options {
	var o T
	for _, opt := range opts {
		opt(&o)
	}
	return Options(o)
}

// Seed returns the seed of the hash.
func (o Options) Seed() uint64 { return o.seed }

// Pages returns the size of page to ask for.
func (o Options) Pages() memory.Pages { return o.pages }

// SetSeed sets the seed of the hash.
func (o *Options) SetSeed(seed uint64) { o.seed = seed }

// SetPages sets the size of page to ask for.
func (o *Options) SetPages(pages memory.Pages) { o.pages = pages }
