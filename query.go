package bloom

import (
	"fmt"
	"math"
)

// MayContain reports whether key may have been added. False is certain.
func (t *table) MayContain(key []byte) bool { return t.MayContainHash(Hash(key, t.seed)) }

// MayContainString is MayContain for the bytes of key.
func (t *table) MayContainString(key string) bool { return t.MayContainHash(hashString(key, t.seed)) }

// MayContainUint64 is MayContain for an integer key. Convert a signed one with uint64(key).
func (t *table) MayContainUint64(key uint64) bool { return queryInt(t, key) }

// MayContainHash is MayContain for the key whose [Hash] under the filter's seed is hash.
func (t *table) MayContainHash(hash uint64) bool { return queryHash(t, hash) }

// MayContainBatch sets out[i] to whether key i may have been added, and returns
// how many may have been. It panics if out is shorter than keys.
func (t *table) MayContainBatch(keys Keys, out []bool) (hits int) {
	return t.runToBools(opQuery, &keys, out)
}

// MayContainBitmap sets bit i of out, lowest bit first as in Arrow, to whether
// key i may have been added, and returns how many may have been. It clears the
// unused bits of the last byte that it writes. It panics if out has fewer bits
// than there are keys.
func (t *table) MayContainBitmap(keys Keys, out []byte) (hits int) {
	out = output(out, bitmapLen(keys.count), keys.count)
	t.beginRead()
	for start := 0; start < keys.count; start += keys.pieceLen(start) {
		var found bitset
		hits += t.runPiece(opQuery, &keys, start, &found)
		copy(out[start/8:], found[:])
	}
	return hits
}

// Select appends to dst the position of each key that may have been added, in
// order, and returns the result. It allocates only if dst runs out of capacity.
// It panics on more than 2^32 keys.
func (t *table) Select(dst []uint32, keys Keys) []uint32 {
	if uint64(keys.count) > math.MaxUint32+1 {
		panic(fmt.Sprintf("bloom: Select of %d keys: a uint32 has only 2^32 positions", keys.count))
	}
	t.beginRead()
	for start := 0; start < keys.count; start += keys.pieceLen(start) {
		var found bitset
		if t.runPiece(opQuery, &keys, start, &found) > 0 {
			dst = found.appendPositions(dst, keys.pieceLen(start), uint32(start))
		}
	}
	return dst
}
