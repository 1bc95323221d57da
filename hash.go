package bloom

import (
	"github.com/zeebo/xxh3"

	"github.com/bloom/bloom/internal/layout"
)

// Hash returns the XXH3-64 of key. Hash once, then probe every filter of that seed.
func Hash(key []byte, seed uint64) uint64 { return xxh3.HashSeed(key, seed) }

func hashString(key string, seed uint64) uint64 { return xxh3.HashStringSeed(key, seed) }

// Hash sets out[i] to the [Hash] of key i; [Hashes] are copied as they are. It
// panics if out is shorter than k.
func (k Keys) Hash(out []uint64, seed uint64) {
	out = output(out, k.count, k.count)
	for start := 0; start < k.count; start += k.pieceLen(start) {
		k.hashPiece(start, out[start:][:k.pieceLen(start)], seed)
	}
}

// Combine adds a column to keys of several columns. Start with [Keys.Hash] of
// the first column under the filter's seed, combine each other column in a
// fixed order, and pass the result to [Hashes].
//
// It sets hashes[i] to the XXH3-64, with seed 0, of 16 little-endian bytes:
// hashes[i], then the hash of key i with seed 0. It panics if hashes is shorter
// than k.
func (k Keys) Combine(hashes []uint64) {
	hashes = output(hashes, k.count, k.count)
	var scratch [128]uint64
	for start := 0; start < k.count; start += min(k.count-start, len(scratch)) {
		column := k.hashes(start, scratch[:min(k.count-start, len(scratch))], 0)
		for i, hash := range column {
			hashes[start+i] = hashShort(hashes[start+i], hash, 16, 0)
		}
	}
}

// hashes returns the hashes of len(scratch) keys from start: in scratch, unless
// the caller gave hashes.
func (k *Keys) hashes(start int, scratch []uint64, seed uint64) []uint64 {
	if k.form() == formHashes {
		return elements[uint64](k)[start:][:len(scratch)]
	}
	k.hashPiece(start, scratch, seed)
	return scratch
}

// hashPiece fills out with the hashes of the keys from start.
func (k *Keys) hashPiece(start int, out []uint64, seed uint64) {
	switch k.form() {
	case formHashes:
		copy(out, elements[uint64](k)[start:])
	case formSigned, formUnsigned:
		hashInts(out, k.widened(start, out), seed)
	case formFixed:
		data, width, stride := k.records(start, len(out))
		hashFixed(out, data, width, stride, seed)
	default:
		for done := 0; done < len(out); done += layout.SpanKeys {
			k.hashSpans(start+done, out[done:min(done+layout.SpanKeys, len(out))], seed)
		}
	}
}

func (k *Keys) hashSpans(start int, out []uint64, seed uint64) {
	switch n := len(out); k.form() {
	case formStrings:
		hashStrings(out, elements[string](k)[start:][:n], seed)
	case formSlices:
		hashSlices(out, elements[[]byte](k)[start:][:n], seed)
	case formOffsets32:
		hashOffsets32(out, k.indexed(), checkedOffsets[int32](k, start, n), seed)
	default:
		hashOffsets64(out, k.indexed(), checkedOffsets[int64](k, start, n), seed)
	}
}

// widened returns len(scratch) integer keys from start as 64-bit values: in
// scratch, unless they are that wide already.
func (k *Keys) widened(start int, scratch []uint64) []uint64 {
	switch width, signed := k.extent(), k.form() == formSigned; {
	case width == 8:
		return elements[uint64](k)[start:][:len(scratch)]
	case width == 4 && signed:
		return widen(scratch, elements[int32](k)[start:])
	case width == 4:
		return widen(scratch, elements[uint32](k)[start:])
	case width == 2 && signed:
		return widen(scratch, elements[int16](k)[start:])
	case width == 2:
		return widen(scratch, elements[uint16](k)[start:])
	case signed:
		return widen(scratch, elements[int8](k)[start:])
	default:
		return widen(scratch, elements[uint8](k)[start:])
	}
}

func widen[T Integer](out []uint64, keys []T) []uint64 {
	for i, key := range keys[:len(out)] {
		out[i] = uint64(key)
	}
	return out
}
