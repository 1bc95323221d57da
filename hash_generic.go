package bloom

import (
	"encoding/binary"
	"math/bits"

	"github.com/bloom/bloom/internal/layout"
)

// The pure-Go hashing kernels. Each fills out, and has at least that many keys.

// hashUint64 is XXH3 of an integer's 8 little-endian bytes.
func hashUint64(key, seed uint64) uint64 { return hashFlipped(key, tinyFlip(seed)) }

func hashFlipped(key, flip uint64) uint64 { return hashTiny(bits.RotateLeft64(key, 32)^flip, 8) }

// tinyFlip returns what XXH3 XORs into an input of 4 to 8 bytes.
func tinyFlip(seed uint64) uint64 {
	return layout.XXH3FlipTiny - (seed ^ uint64(bits.ReverseBytes32(uint32(seed)))<<32)
}

// hashTiny is XXH3 of 4 to 8 bytes. h has the first four above the last four,
// XORed with tinyFlip.
func hashTiny(h, length uint64) uint64 {
	h = (h ^ bits.RotateLeft64(h, 49) ^ bits.RotateLeft64(h, 24)) * layout.XXH3Scramble
	h = (h ^ (h>>35 + length)) * layout.XXH3Scramble
	return h ^ h>>28
}

// hashShort is XXH3 of 9 to 16 bytes, given the first eight and the last eight.
func hashShort(first, last, length, seed uint64) uint64 {
	first ^= layout.XXH3FlipFirst + seed
	last ^= layout.XXH3FlipLast - seed
	high, low := bits.Mul64(first, last)
	h := length + bits.ReverseBytes64(first) + last + (high ^ low)
	h = (h ^ h>>37) * layout.XXH3Avalanche
	return h ^ h>>32
}

func hashIntsGeneric(out, keys []uint64, seed uint64) {
	flip := tinyFlip(seed)
	for i, key := range keys[:len(out)] {
		out[i] = hashFlipped(key, flip)
	}
}

func hashFixedGeneric(out []uint64, data []byte, width, stride int, seed uint64) {
	le := binary.LittleEndian
	switch {
	case width >= 4 && width <= 8:
		flip := tinyFlip(seed)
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

func hashStringsGeneric(out []uint64, keys []string, seed uint64) {
	for i := range out {
		out[i] = hashString(keys[i], seed)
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
