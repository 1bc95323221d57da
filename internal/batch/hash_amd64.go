//go:build !purego

package batch

import (
	"math/bits"

	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

// The assembly twins of the kernels in hash_generic.go. All assume that there
// is a key for each element of out, and read no byte outside a key.

// These assume that out is one or more whole groups. Tiny keys have 4 to 8
// bytes, short ones 9 to 16 and wide ones 17 to MaxKernelKey. A flip is the
// TinyFlip of the seed.

//go:noescape
func hashIntsAVX2(out, keys []uint64, flip uint64)

//go:noescape
func hashIntsAVX512(out, keys []uint64, flip uint64)

//go:noescape
func hashTinyAVX2(out []uint64, data []byte, width, stride int, flip uint64)

//go:noescape
func hashTinyAVX512(out []uint64, data []byte, width, stride int, flip uint64)

//go:noescape
func hashShortAVX2(out []uint64, data []byte, width, stride int, seed uint64)

//go:noescape
func hashShortAVX512(out []uint64, data []byte, width, stride int, seed uint64)

//go:noescape
func hashWideAVX2(out []uint64, data []byte, width, stride int, seed uint64)

// These assume 1 to SpanKeys keys, and checked offsets. They return a bit for
// each key that they skipped as shorter than MinKernelKey or longer than MaxKernelKey.

//go:noescape
func hashStringsAVX2(out []uint64, keys []string, seed uint64) (skipped uint64)

//go:noescape
func hashSlicesAVX2(out []uint64, keys [][]byte, seed uint64) (skipped uint64)

//go:noescape
func hashOffsets32AVX2(out []uint64, data []byte, offsets []int32, seed uint64) (skipped uint64)

//go:noescape
func hashOffsets64AVX2(out []uint64, data []byte, offsets []int64, seed uint64) (skipped uint64)

// wholeGroups returns the part of out that the assembly is to fill.
func wholeGroups(out []uint64) []uint64 {
	race.Write(out)
	if cpu.Active == cpu.Generic {
		return nil
	}
	return out[:len(out)&^(layout.GroupKeys-1)]
}

func hashInts(out, keys []uint64, seed uint64) {
	whole := wholeGroups(out)
	race.Read(keys[:len(whole)])
	switch {
	case len(whole) == 0:
	case cpu.Active >= cpu.AVX512:
		hashIntsAVX512(whole, keys[:len(whole)], TinyFlip(seed))
	default:
		hashIntsAVX2(whole, keys[:len(whole)], TinyFlip(seed))
	}
	if done := len(whole); done < len(out) {
		hashIntsGeneric(out[done:], keys[done:], seed)
	}
}

// RaceReadFields tells the race detector that a kernel reads fixed-width keys.
func RaceReadFields(data []byte, keys, width, stride int) {
	if race.Enabled {
		for i := range keys {
			race.Read(data[i*stride:][:width])
		}
	}
}

func hashFixed(out []uint64, data []byte, width, stride int, seed uint64) {
	whole := wholeGroups(out)
	RaceReadFields(data, len(whole), width, stride)
	switch avx512 := cpu.Active >= cpu.AVX512; {
	case len(whole) == 0 || width < layout.MinKernelKey || width > layout.MaxKernelKey:
		whole = nil
	case width <= 8 && avx512:
		hashTinyAVX512(whole, data, width, stride, TinyFlip(seed))
	case width <= 8:
		hashTinyAVX2(whole, data, width, stride, TinyFlip(seed))
	case width <= 16 && avx512:
		hashShortAVX512(whole, data, width, stride, seed)
	case width <= 16:
		hashShortAVX2(whole, data, width, stride, seed)
	default:
		hashWideAVX2(whole, data, width, stride, seed)
	}
	if done := len(whole); done < len(out) {
		hashFixedGeneric(out[done:], data[done*stride:], width, stride, seed)
	}
}

// sortsSpans reports whether there are enough keys to repay sorting them by length.
func sortsSpans(out []uint64) bool {
	race.Write(out)
	return len(out) >= layout.GroupKeys && cpu.Active != cpu.Generic
}

func hashStrings(out []uint64, keys []string, seed uint64) {
	if !sortsSpans(out) {
		hashStringsGeneric(out, keys, seed)
		return
	}
	race.Read(keys)
	for skipped := hashStringsAVX2(out, keys[:len(out)], seed); skipped != 0; skipped &= skipped - 1 {
		i := bits.TrailingZeros64(skipped)
		out[i] = HashString(keys[i], seed)
	}
}

func hashSlices(out []uint64, keys [][]byte, seed uint64) {
	if !sortsSpans(out) {
		hashSlicesGeneric(out, keys, seed)
		return
	}
	if race.Enabled {
		for _, key := range keys {
			race.Read(key)
		}
	}
	for skipped := hashSlicesAVX2(out, keys[:len(out)], seed); skipped != 0; skipped &= skipped - 1 {
		i := bits.TrailingZeros64(skipped)
		out[i] = Hash(keys[i], seed)
	}
}

func hashOffsets32(out []uint64, data []byte, offsets []int32, seed uint64) {
	if sortsSpans(out) {
		finishOffsets(hashOffsets32AVX2(out, data, offsets[:len(out)+1], seed), out, data, offsets, seed)
	} else {
		hashOffsetsGeneric(out, data, offsets, seed)
	}
}

func hashOffsets64(out []uint64, data []byte, offsets []int64, seed uint64) {
	if sortsSpans(out) {
		finishOffsets(hashOffsets64AVX2(out, data, offsets[:len(out)+1], seed), out, data, offsets, seed)
	} else {
		hashOffsetsGeneric(out, data, offsets, seed)
	}
}

func finishOffsets[T int32 | int64](skipped uint64, out []uint64, data []byte, offsets []T, seed uint64) {
	race.Read(data[offsets[0]:offsets[len(out)]])
	for ; skipped != 0; skipped &= skipped - 1 {
		i := bits.TrailingZeros64(skipped)
		out[i] = Hash(data[offsets[i]:offsets[i+1]], seed)
	}
}
