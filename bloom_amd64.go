//go:build !purego

package bloom

import (
	"unsafe"

	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

var activeTier = &cpu.Active //nolint:unused // The assembly reads it.

// nearBlocks is the largest filter that the kernels do not prefetch for.
var nearBlocks = cpu.NearBytes() / layout.BlockBytes //nolint:unused // The assembly reads it.

// The assembly jumps to these.
var _ = [...]func(*table, uint64) bool{queryHashGeneric, queryIntGeneric, addHashGeneric, addIntGeneric}

// These fail to compile unless the fields are where the assembly looks for them.
var (
	_ [layout.TableIntFlip]byte = [unsafe.Offsetof(table{}.intFlip)]byte{}
	_ [layout.TableBlocks]byte  = [unsafe.Offsetof(table{}.blocks)]byte{}
	_ [layout.TableSeed]byte    = [unsafe.Offsetof(table{}.seed)]byte{}
	_ [layout.TableRounds]byte  = [unsafe.Offsetof(table{}.rounds)]byte{}
)

// The twins of the single-key kernels, to which they jump if the active
// tier is the generic one or there are no rounds.

//go:noescape
func queryHashAVX2(t *table, key uint64) bool

//go:noescape
func queryIntAVX2(t *table, key uint64) bool

//go:noescape
func addHashAVX2(t *table, key uint64) bool

//go:noescape
func addIntAVX2(t *table, key uint64) bool

// The twins of the batch kernels. These assume 1 to MaxBlocks
// blocks, and GroupKeys to PieceKeys hashes.

//go:noescape
func queryAVX2(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryAVX512(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryVBMI(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func addAVX2(blocks []block, hashes []uint64)

//go:noescape
func addAVX512(blocks []block, hashes []uint64)

//go:noescape
func testAndAddAVX2(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func testAndAddAVX512(blocks []block, hashes []uint64, found *batch.Bitset) (hits int)

// These assume 1 to stretchBlocks blocks, and as many in src as in dst.

//go:noescape
func uniteAVX2(dst, src []block)

//go:noescape
func countBitsAVX2(blocks []block) (setBits, patterns uint64)

// tierFor returns the tier that is to read hashes.
func tierFor(hashes []uint64) cpu.Tier {
	race.Read(hashes)
	if len(hashes) < layout.GroupKeys {
		return cpu.Generic
	}
	return cpu.Active
}

func query(blocks []block, hashes []uint64, found *batch.Bitset) int {
	switch tierFor(hashes) {
	case cpu.VBMI:
		return queryVBMI(blocks, hashes, found)
	case cpu.AVX512:
		return queryAVX512(blocks, hashes, found)
	case cpu.AVX2:
		return queryAVX2(blocks, hashes, found)
	default:
		return queryGeneric(blocks, hashes, found)
	}
}

func add(blocks []block, hashes []uint64) {
	switch tierFor(hashes) {
	case cpu.VBMI, cpu.AVX512:
		addAVX512(blocks, hashes)
	case cpu.AVX2:
		addAVX2(blocks, hashes)
	default:
		addGeneric(blocks, hashes)
	}
}

func testAndAdd(blocks []block, hashes []uint64, found *batch.Bitset) int {
	switch tierFor(hashes) {
	case cpu.VBMI, cpu.AVX512:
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

// Kernels that hash their keys as they go. The twin of each is a hashing kernel
// followed by a batch kernel, and it assumes what those two do. Short keys have 9
// to 16 bytes, and data ends with the last. Packed ones also have a stride of at most 16.
// A flip is the TinyFlip of the seed.

//go:noescape
func queryIntsAVX2(blocks []block, keys []uint64, flip uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryIntsAVX512(blocks []block, keys []uint64, flip uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryIntsVBMI(blocks []block, keys []uint64, flip uint64, found *batch.Bitset) (hits int)

//go:noescape
func addIntsAVX2(blocks []block, keys []uint64, flip uint64)

//go:noescape
func addIntsAVX512(blocks []block, keys []uint64, flip uint64)

//go:noescape
func testAndAddIntsAVX2(blocks []block, keys []uint64, flip uint64, found *batch.Bitset) (hits int)

//go:noescape
func testAndAddIntsAVX512(blocks []block, keys []uint64, flip uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryShortAVX2(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryShortAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func addShortAVX2(blocks []block, data []byte, keys, width, stride int, seed uint64)

//go:noescape
func addShortAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64)

//go:noescape
func testAndAddShortAVX2(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func testAndAddShortAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryPackedVBMI(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func addPackedVBMI(blocks []block, data []byte, keys, width, stride int, seed uint64)

//go:noescape
func testAndAddPackedVBMI(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

// probeFused is probeInPlace for keys that are still to be hashed.
func (t *table) probeFused(op operation, keys *batch.Keys, p batch.Piece, found *batch.Bitset) (hits int, ran bool) {
	switch {
	case cpu.Active == cpu.Generic || t.needsAtomics():
		return 0, false
	case keys.AreWords():
		return t.probeInts(op, keys.Words(p, nil), found), true
	case keys.AreShort():
		return t.probeShort(op, keys.Records(p.Start, p.Len), p.Len, keys.Width(), keys.Stride(), found), true
	}
	return 0, false
}

func (t *table) probeInts(op operation, keys []uint64, found *batch.Bitset) (hits int) {
	race.Read(keys)
	switch avx2 := cpu.Active == cpu.AVX2; {
	case op == opQuery && avx2:
		return queryIntsAVX2(t.blocks, keys, t.intFlip, found)
	case op == opQuery && cpu.Active == cpu.VBMI:
		return queryIntsVBMI(t.blocks, keys, t.intFlip, found)
	case op == opQuery:
		return queryIntsAVX512(t.blocks, keys, t.intFlip, found)
	case op == opTestAndAdd && avx2:
		return testAndAddIntsAVX2(t.blocks, keys, t.intFlip, found)
	case op == opTestAndAdd:
		return testAndAddIntsAVX512(t.blocks, keys, t.intFlip, found)
	case avx2:
		addIntsAVX2(t.blocks, keys, t.intFlip)
	default:
		addIntsAVX512(t.blocks, keys, t.intFlip)
	}
	return 0
}

func (t *table) probeShort(op operation, data []byte, keys, width, stride int, found *batch.Bitset) (hits int) {
	batch.RaceReadFields(data, keys, width, stride)
	switch avx2, packed := cpu.Active == cpu.AVX2, cpu.Active == cpu.VBMI && stride <= 16; {
	case op == opQuery && avx2:
		return queryShortAVX2(t.blocks, data, keys, width, stride, t.seed, found)
	case op == opQuery && packed:
		return queryPackedVBMI(t.blocks, data, keys, width, stride, t.seed, found)
	case op == opQuery:
		return queryShortAVX512(t.blocks, data, keys, width, stride, t.seed, found)
	case op == opTestAndAdd && avx2:
		return testAndAddShortAVX2(t.blocks, data, keys, width, stride, t.seed, found)
	case op == opTestAndAdd && packed:
		return testAndAddPackedVBMI(t.blocks, data, keys, width, stride, t.seed, found)
	case op == opTestAndAdd:
		return testAndAddShortAVX512(t.blocks, data, keys, width, stride, t.seed, found)
	case avx2:
		addShortAVX2(t.blocks, data, keys, width, stride, t.seed)
	case packed:
		addPackedVBMI(t.blocks, data, keys, width, stride, t.seed)
	default:
		addShortAVX512(t.blocks, data, keys, width, stride, t.seed)
	}
	return 0
}

// Under the race detector, single keys stay in Go, where it can see them.

func queryHash(t *table, hash uint64) bool {
	if race.Enabled {
		return queryHashGeneric(t, hash)
	}
	return queryHashAVX2(t, hash)
}

func queryInt(t *table, key uint64) bool {
	if race.Enabled {
		return queryIntGeneric(t, key)
	}
	return queryIntAVX2(t, key)
}

func addHash(t *table, hash uint64) bool {
	if race.Enabled {
		return addHashGeneric(t, hash)
	}
	return addHashAVX2(t, hash)
}

func addInt(t *table, key uint64) bool {
	if race.Enabled {
		return addIntGeneric(t, key)
	}
	return addIntAVX2(t, key)
}
