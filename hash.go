package bloom

import "github.com/bloom/bloom/internal/batch"

// Hash returns the XXH3-64 of key. Hash once, then probe every filter of that seed.
func Hash(key []byte, seed uint64) uint64 { return batch.Hash(key, seed) }

// Hash sets out[i] to the [Hash] of key i; [Hashes] are copied as they are. It
// panics if out is shorter than k.
func (k Keys) Hash(out []uint64, seed uint64) { k.batch().HashAll(out, seed) }

// Combine adds a column to keys of several columns. Start with [Keys.Hash] of
// the first column under the filter's seed, combine each other column in a
// fixed order, and pass the result to [Hashes].
//
// It sets hashes[i] to the XXH3-64, with seed 0, of 16 little-endian bytes:
// hashes[i], then the hash of key i with seed 0. It panics if hashes is shorter
// than k.
func (k Keys) Combine(hashes []uint64) { k.batch().Combine(hashes) }
