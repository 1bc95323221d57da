//go:build !purego

package bloom

import (
	"unsafe"

	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

//nolint:unused // The assembly reads these.
var (
	nearBlocks = cpu.NearBytes() / layout.BlockBytes // the largest filter that is not prefetched
	activeTier = &cpu.Active
)

// The assembly jumps to these.
var _ = [...]func(*table, uint64) bool{queryHashGeneric, queryIntGeneric, addHashGeneric, addIntGeneric}

// These fail to compile unless the fields are where the assembly looks for them.
var (
	_ [layout.TableIntFlip]byte = [unsafe.Offsetof(table{}.intFlip)]byte{}
	_ [layout.TableBlocks]byte  = [unsafe.Offsetof(table{}.blocks)]byte{}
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
	case cpu.AVX512:
		addAVX512(blocks, hashes)
	case cpu.AVX2:
		addAVX2(blocks, hashes)
	default:
		addGeneric(blocks, hashes)
	}
}

func testAndAdd(blocks []block, hashes []uint64, found *batch.Bitset) int {
	switch tierFor(hashes) {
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

// Kernels that hash their keys as they go. The twin of each is a hashing kernel
// followed by a batch kernel, and it assumes what those two do. Packed keys have
// 9 to 16 bytes and a stride of at most 16, and data ends with the last.

//go:noescape
func queryIntsAVX512(blocks []block, keys []uint64, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func addIntsAVX512(blocks []block, keys []uint64, seed uint64)

//go:noescape
func testAndAddIntsAVX512(blocks []block, keys []uint64, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryPackedAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

//go:noescape
func addPackedAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64)

//go:noescape
func testAndAddPackedAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64, found *batch.Bitset) (hits int)

// probeFused is probeInPlace for keys that are still to be hashed.
func (t *table) probeFused(op operation, keys *batch.Keys, p batch.Piece, found *batch.Bitset) (hits int, ran bool) {
	switch n := p.Len; {
	case cpu.Active != cpu.AVX512 || t.needsAtomics():
		return 0, false
	case keys.Form() == batch.FormFixed && keys.Width() > 8 && keys.Stride() <= 16:
		data, width, stride := keys.Records(p.Start, n), keys.Width(), keys.Stride()
		batch.RaceReadFields(data, n, width, stride)
		switch op {
		case opQuery:
			hits = queryPackedAVX512(t.blocks, data, n, width, stride, t.seed, found)
		case opTestAndAdd:
			hits = testAndAddPackedAVX512(t.blocks, data, n, width, stride, t.seed, found)
		default:
			addPackedAVX512(t.blocks, data, n, width, stride, t.seed)
		}
	case keys.AreWords():
		ints := keys.Words(p, nil)
		race.Read(ints)
		switch op {
		case opQuery:
			hits = queryIntsAVX512(t.blocks, ints, t.seed, found)
		case opTestAndAdd:
			hits = testAndAddIntsAVX512(t.blocks, ints, t.seed, found)
		default:
			addIntsAVX512(t.blocks, ints, t.seed)
		}
	default:
		return 0, false
	}
	return hits, true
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
