//go:build !purego

package bloom

import (
	"unsafe"

	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

//nolint:unused // The assembly reads these.
var (
	nearBlocks   = cpu.NearBytes() / layout.BlockBytes // the largest filter that is not prefetched
	activeKernel = &cpu.Active
)

// The assembly jumps to these.
var _ = [...]func(*table, uint64) bool{queryHashGeneric, queryIntGeneric, addHashGeneric, addIntGeneric}

// These fail to compile unless the fields are where the assembly looks for them.
var (
	_ [layout.TableIntFlip]byte = [unsafe.Offsetof(table{}.intFlip)]byte{}
	_ [layout.TableBlocks]byte  = [unsafe.Offsetof(table{}.blocks)]byte{}
	_ [layout.TableRounds]byte  = [unsafe.Offsetof(table{}.rounds)]byte{}
)

// The twins of the kernels in single_generic.go, to which they jump if the active
// kernel is the generic one or there are no rounds.

//go:noescape
func queryHashAVX2(t *table, key uint64) bool

//go:noescape
func queryIntAVX2(t *table, key uint64) bool

//go:noescape
func addHashAVX2(t *table, key uint64) bool

//go:noescape
func addIntAVX2(t *table, key uint64) bool

// The twins of the kernels in bloom_generic.go. These assume 1 to MaxBlocks
// blocks, and GroupKeys to PieceKeys hashes.

//go:noescape
func queryAVX2(blocks []block, hashes []uint64, found *bitset) (hits int)

//go:noescape
func queryAVX512(blocks []block, hashes []uint64, found *bitset) (hits int)

//go:noescape
func addAVX2(blocks []block, hashes []uint64)

//go:noescape
func addAVX512(blocks []block, hashes []uint64)

//go:noescape
func testAndAddAVX2(blocks []block, hashes []uint64, found *bitset) (hits int)

//go:noescape
func testAndAddAVX512(blocks []block, hashes []uint64, found *bitset) (hits int)

// These assume 1 to runBlocks blocks, and as many in src as in dst.

//go:noescape
func uniteAVX2(dst, src []block)

//go:noescape
func countBitsAVX2(blocks []block) (setBits, patterns uint64)

// kernelFor returns the kernel that is to read hashes.
func kernelFor(hashes []uint64) cpu.Tier {
	race.Read(hashes)
	if len(hashes) < layout.GroupKeys {
		return cpu.Generic
	}
	return cpu.Active
}

func query(blocks []block, hashes []uint64, found *bitset) int {
	switch kernelFor(hashes) {
	case cpu.AVX512:
		return queryAVX512(blocks, hashes, found)
	case cpu.AVX2:
		return queryAVX2(blocks, hashes, found)
	default:
		return queryGeneric(blocks, hashes, found)
	}
}

func add(blocks []block, hashes []uint64) {
	switch kernelFor(hashes) {
	case cpu.AVX512:
		addAVX512(blocks, hashes)
	case cpu.AVX2:
		addAVX2(blocks, hashes)
	default:
		addGeneric(blocks, hashes)
	}
}

func testAndAdd(blocks []block, hashes []uint64, found *bitset) int {
	switch kernelFor(hashes) {
	case cpu.AVX512:
		return testAndAddAVX512(blocks, hashes, found)
	case cpu.AVX2:
		return testAndAddAVX2(blocks, hashes, found)
	default:
		return testAndAddGeneric(blocks, hashes, found)
	}
}

func unite(dst, src []block) {
	if cpu.Active == cpu.Generic {
		uniteGeneric(dst, src)
	} else {
		uniteAVX2(dst, src[:len(dst)])
	}
}

func countBits(blocks []block) (setBits, patterns uint64) {
	if cpu.Active == cpu.Generic {
		return countBitsGeneric(blocks)
	}
	return countBitsAVX2(blocks)
}
