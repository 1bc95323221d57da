package batch

import (
	"github.com/zeebo/xxh3"

	"github.com/bloom/bloom/internal/layout"
)

// Hash returns the XXH3-64 of key.
func Hash(key []byte, seed uint64) uint64 { return xxh3.HashSeed(key, seed) }

// HashString is Hash for the bytes of key.
func HashString(key string, seed uint64) uint64 { return xxh3.HashStringSeed(key, seed) }

// HashAll sets out[i] to the hash of key i.
func (k *Keys) HashAll(out []uint64, seed uint64) {
	out = out[:room(len(out), k.count, k.count)]
	for p := range Pieces(k.count, layout.PieceKeys) {
		if hashes := k.Hashes(p, out[p.Start:], seed); k.Form() == FormHashes {
			copy(out[p.Start:], hashes)
		}
	}
}

// Combine mixes the hash of key i, with seed 0, into hashes[i].
func (k *Keys) Combine(hashes []uint64) {
	hashes = hashes[:room(len(hashes), k.count, k.count)]
	var scratch [128]uint64
	for p := range Pieces(k.count, len(scratch)) {
		for i, hash := range k.Hashes(p, scratch[:], 0) {
			hashes[p.Start+i] = hashShort(hashes[p.Start+i], hash, 16, 0)
		}
	}
}

// Hashes checks the keys of a piece and returns their hashes. They are in
// scratch, unless the caller holds them already: do not write to them.
func (k *Keys) Hashes(p Piece, scratch []uint64, seed uint64) []uint64 {
	if k.Form() == FormHashes {
		return k.Words(p, scratch)
	}
	out := scratch[:p.Len]
	switch {
	case k.Form() == FormInts:
		hashInts(out, k.Words(p, out), seed)
	case k.Form() == FormFixed && p.rows == nil:
		hashFixed(out, k.Records(p.Start, p.Len), k.Width(), k.Stride(), seed)
	case k.Form() == FormFixed:
		k.hashRows(out, p.Rows(), seed)
	default:
		for span := range Pieces(p.Len, layout.SpanKeys) {
			if part := p.Part(span.Start, span.Len); part.rows == nil && k.Form() != FormViews {
				k.hashSpan(out[span.Start:][:span.Len], part.Start, seed)
			} else {
				k.hashScattered(out[span.Start:][:span.Len], part, seed)
			}
		}
	}
	return out
}

// hashSpan hashes neighbouring keys of mixed lengths in the form that they have.
func (k *Keys) hashSpan(out []uint64, start int, seed uint64) {
	switch n := len(out); k.Form() {
	case FormStrings:
		hashStrings(out, elements[string](k)[start:][:n], seed)
	case FormSlices:
		hashSlices(out, elements[[]byte](k)[start:][:n], seed)
	case FormOffsets32:
		hashOffsets32(out, k.indexed(), checkedOffsets[int32](k, start, n), seed)
	default:
		hashOffsets64(out, k.indexed(), checkedOffsets[int64](k, start, n), seed)
	}
}

// hashScattered hashes a span of keys that must first be found.
func (k *Keys) hashScattered(out []uint64, p Piece, seed uint64) {
	span := k.Bytes(p)
	hashStrings(out, span[:p.Len], seed)
}
