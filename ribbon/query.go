package ribbon

import (
	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/batch"
)

var _ = []bloom.Querier{(*Filter)(nil), View{}, (*Mapped)(nil)}

// These take the table by value so that a View, and not only a pointer to one, has them.

// MayContain reports whether key may be in the set. False is certain.
func (t table) MayContain(key []byte) bool { return t.queryHash(batch.Hash(key, t.shape.Seed)) }

// MayContainString is MayContain for the bytes of key.
func (t table) MayContainString(key string) bool {
	return t.queryHash(batch.HashString(key, t.shape.Seed))
}

// MayContainUint64 is MayContain for an integer key. Convert a signed one with uint64(key).
func (t table) MayContainUint64(key uint64) bool {
	return t.queryHash(batch.HashInt(key, t.shape.Seed))
}

// MayContainHash is MayContain for the key whose [bloom.Hash] under the filter's seed is hash.
func (t table) MayContainHash(hash uint64) bool { return t.queryHash(hash) }

// MayContainBatch is [bloom.Filter.MayContainBatch].
func (t table) MayContainBatch(keys bloom.Keys, out []bool) (hits int) {
	answers := batch.ToBools(out, keys.Len())
	return t.answer((*batch.Keys)(&keys), &answers)
}

// MayContainBitmap is [bloom.Filter.MayContainBitmap].
func (t table) MayContainBitmap(keys bloom.Keys, out []byte) (hits int) {
	answers := batch.ToBitmap(out, keys.Len())
	return t.answer((*batch.Keys)(&keys), &answers)
}

// Select is [bloom.Filter.Select].
func (t table) Select(dst []uint32, keys bloom.Keys) []uint32 {
	answers := batch.ToPositions(dst, keys.Len())
	t.answer((*batch.Keys)(&keys), &answers)
	return answers.Positions()
}

// Refine is [bloom.Filter.Refine].
func (t table) Refine(sel []uint32, keys bloom.Keys) []uint32 {
	answers := batch.ToRefined(sel)
	t.answer((*batch.Keys)(&keys), &answers)
	return answers.Positions()
}

// Seed returns the seed of the filter's hash.
func (t table) Seed() uint64 { return t.shape.Seed }

// SizeBytes returns the size of the filter. The stored form has 64 bytes more.
func (t table) SizeBytes() int64 { return int64(len(t.body)) }

// Rate returns the share of absent keys that are reported present: 2^-r, for
// fingerprints of r bits. A filter of no keys passes none, whatever its Rate, and
// the Rate of a zero value is 0.
func (t table) Rate() float64 {
	if t.shape.Bits == 0 {
		return 0
	}
	return t.shape.Rate()
}
