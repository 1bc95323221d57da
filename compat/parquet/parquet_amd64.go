//go:build !purego

package parquet

import (
	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

// nearBlocks is the largest filter that the kernels do not prefetch for.
var nearBlocks = cpu.NearBytes() / blockBytes //nolint:unused // The assembly reads it.

// The twins of the kernels in parquet_generic.go, of which those that take values
// hash them first. All assume at least one block, and GroupKeys to PieceKeys keys.

//go:noescape
func queryAVX2(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func addAVX2(blocks []block, hashes []uint64)

//go:noescape
func queryAVX512(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryVBMI(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func addAVX512(blocks []block, hashes []uint64)

//go:noescape
func query32AVX2(blocks []block, values []uint32, found *batch.Bitset) (hits int)

//go:noescape
func add32AVX2(blocks []block, values []uint32)

//go:noescape
func query32AVX512(blocks []block, values []uint32, found *batch.Bitset) (hits int)

//go:noescape
func query32VBMI(blocks []block, values []uint32, found *batch.Bitset) (hits int)

//go:noescape
func add32AVX512(blocks []block, values []uint32)

//go:noescape
func query64AVX2(blocks []block, values []uint64, found *batch.Bitset) (hits int)

//go:noescape
func add64AVX2(blocks []block, values []uint64)

//go:noescape
func query64AVX512(blocks []block, values []uint64, found *batch.Bitset) (hits int)

//go:noescape
func query64VBMI(blocks []block, values []uint64, found *batch.Bitset) (hits int)

//go:noescape
func add64AVX512(blocks []block, values []uint64)

//go:noescape
func query128AVX2(blocks []block, values [][16]byte, found *batch.Bitset) (hits int)

//go:noescape
func add128AVX2(blocks []block, values [][16]byte)

//go:noescape
func query128AVX512(blocks []block, values [][16]byte, found *batch.Bitset) (hits int)

//go:noescape
func query128VBMI(blocks []block, values [][16]byte, found *batch.Bitset) (hits int)

//go:noescape
func add128AVX512(blocks []block, values [][16]byte)

// These assume one or more whole groups, and a value for each element of out. They
// read no byte outside a value, and give noise for one longer than 64 bytes.

//go:noescape
func hashStringsAVX512(out []uint64, values []string)

//go:noescape
func hashSlicesAVX512(out []uint64, values [][]byte)

// hashShortValues goes through some of the byte arrays from start, hashes those
// of at most longestShort bytes, and returns how many it went through.
func hashShortValues(out []uint64, keys Keys, start int) (done int) {
	if done = len(out) &^ (layout.GroupKeys - 1); done == 0 || cpu.Active < cpu.AVX512 || race.Enabled {
		return 0
	}
	if keys.form == formStrings {
		hashStringsAVX512(out[:done], elements[string](keys, start, done))
	} else {
		hashSlicesAVX512(out[:done], elements[[]byte](keys, start, done))
	}
	return done
}

// probeInPlace is probePiece, if a vector kernel takes the keys as they are.
func probeInPlace(blocks []block, keys Keys, start, n int, found *batch.Bitset) (hits int, ran bool) {
	switch {
	case cpu.Active == cpu.Generic || n < layout.GroupKeys:
		return 0, false
	case keys.form == formHashes:
		return probeHashes(blocks, elements[uint64](keys, start, n), found), true
	case keys.form == formInt32 || keys.form == formFloat32:
		return probe32(blocks, elements[uint32](keys, start, n), found), true
	case keys.form == formInt64 || keys.form == formFloat64:
		return probe64(blocks, elements[uint64](keys, start, n), found), true
	case keys.form == formArrays:
		return probe128(blocks, elements[[16]byte](keys, start, n), found), true
	}
	return 0, false
}

// These name each kernel: a call through a function value would move the buffers to the heap.

func probeHashes(blocks []block, hashes []uint64, found *batch.Bitset) (hits int) {
	race.Read(hashes)
	switch avx512 := cpu.Active >= cpu.AVX512; {
	case found != nil && cpu.Active == cpu.VBMI:
		return queryVBMI(blocks, hashes, found)
	case found != nil && avx512:
		return queryAVX512(blocks, hashes, found)
	case found != nil:
		return queryAVX2(blocks, hashes, found)
	case avx512:
		addAVX512(blocks, hashes)
	default:
		addAVX2(blocks, hashes)
	}
	return 0
}

func probe32(blocks []block, values []uint32, found *batch.Bitset) (hits int) {
	race.Read(values)
	switch avx512 := cpu.Active >= cpu.AVX512; {
	case found != nil && cpu.Active == cpu.VBMI:
		return query32VBMI(blocks, values, found)
	case found != nil && avx512:
		return query32AVX512(blocks, values, found)
	case found != nil:
		return query32AVX2(blocks, values, found)
	case avx512:
		add32AVX512(blocks, values)
	default:
		add32AVX2(blocks, values)
	}
	return 0
}

func probe64(blocks []block, values []uint64, found *batch.Bitset) (hits int) {
	race.Read(values)
	switch avx512 := cpu.Active >= cpu.AVX512; {
	case found != nil && cpu.Active == cpu.VBMI:
		return query64VBMI(blocks, values, found)
	case found != nil && avx512:
		return query64AVX512(blocks, values, found)
	case found != nil:
		return query64AVX2(blocks, values, found)
	case avx512:
		add64AVX512(blocks, values)
	default:
		add64AVX2(blocks, values)
	}
	return 0
}

func probe128(blocks []block, values [][16]byte, found *batch.Bitset) (hits int) {
	race.Read(values)
	switch avx512 := cpu.Active >= cpu.AVX512; {
	case found != nil && cpu.Active == cpu.VBMI:
		return query128VBMI(blocks, values, found)
	case found != nil && avx512:
		return query128AVX512(blocks, values, found)
	case found != nil:
		return query128AVX2(blocks, values, found)
	case avx512:
		add128AVX512(blocks, values)
	default:
		add128AVX2(blocks, values)
	}
	return 0
}
