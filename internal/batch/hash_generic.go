package batch

import (
	"encoding/binary"
	"math/bits"

	"github.com/bloom/bloom/internal/secret"
)

// The pure-Go hashing kernels. Each fills out, and has at least that many keys.

// HashInt is XXH3 of an integer's 8 little-endian bytes.
func HashInt(key, seed uint64) uint64 { return HashFlipped(key, TinyFlip(seed)) }

// HashFlipped is HashInt for a caller that keeps the TinyFlip of its seed.
func HashFlipped(key, flip uint64) uint64 { return hashTiny(bits.RotateLeft64(key, 32)^flip, 8) }

// TinyFlip returns what XXH3 XORs into an input of 4 to 8 bytes.
func TinyFlip(seed uint64) uint64 {
	return secret.FlipTiny - (seed ^ uint64(bits.ReverseBytes32(uint32(seed)))<<32)
}

// hashTiny is XXH3 of 4 to 8 bytes. h has the first four above the last four,
// XORed with TinyFlip.
func hashTiny(h, length uint64) uint64 {
	h = (h ^ bits.RotateLeft64(h, 49) ^ bits.RotateLeft64(h, 24)) * secret.Scramble
	h = (h ^ (h>>35 + length)) * secret.Scramble
	return h ^ h>>28
}

// hashShort is XXH3 of 9 to 16 bytes, given the first eight and the last eight.
func hashShort(first, last, length, seed uint64) uint64 {
	first ^= secret.FlipFirst + seed
	last ^= secret.FlipLast - seed
	high, low := bits.Mul64(first, last)
	h := length + bits.ReverseBytes64(first) + last + (high ^ low)
	h = (h ^ h>>37) * secret.Avalanche
	return h ^ h>>32
}

func hashIntsGeneric(out, keys []uint64, seed uint64) {
	flip := TinyFlip(seed)
	for i, key := range keys[:len(out)] {
		out[i] = HashFlipped(key, flip)
	}
}

func hashFixedGeneric(out []uint64, data []byte, width, stride int, seed uint64) {
	le := binary.LittleEndian
	switch {
	case width >= 4 && width <= 8:
		flip := TinyFlip(seed)
		for i := range out {
			key := data[i*stride:][:width]
			out[i] = hashTiny((uint64(le.Uint32(key))<<32|uint64(le.Uint32(key[width-4:])))^flip, uint64(width))
		}
	case width >= 9 && width <= 16:
		for i := range out {
			key := data[i*stride:][:width]
			out[i] = hashShort(le.Uint64(key), le.Uint64(key[width-8:]), uint64(width), seed)
		}
	default:
		for i := range out {
			out[i] = Hash(data[i*stride:][:width], seed)
		}
	}
}

// hashRowsGeneric hashes the fixed-width keys at those rows.
func (k *Keys) hashRowsGeneric(out []uint64, rows []uint32, seed uint64) {
	for i, row := range rows {
		out[i] = Hash(k.field(CheckRow(row, k.count)), seed)
	}
}

func hashStringsGeneric(out []uint64, keys []string, seed uint64) {
	for i := range out {
		out[i] = HashString(keys[i], seed)
	}
}

func hashSlicesGeneric(out []uint64, keys [][]byte, seed uint64) {
	for i := range out {
		out[i] = Hash(keys[i], seed)
	}
}

func hashOffsetsGeneric[T int32 | int64](out []uint64, data []byte, offsets []T, seed uint64) {
	for i := range out {
		out[i] = Hash(data[offsets[i]:offsets[i+1]], seed)
	}
}
