//go:build !purego

package bloom

import (
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/race"
)

// Kernels that hash their keys as they go. The twin of each is a hashing kernel
// followed by a batch kernel, and it assumes what those two do. Packed keys have
// 9 to 16 bytes and a stride of at most 16, and data ends with the last.

//go:noescape
func queryIntsAVX512(blocks []block, keys []uint64, seed uint64, found *bitset) (hits int)

//go:noescape
func addIntsAVX512(blocks []block, keys []uint64, seed uint64)

//go:noescape
func testAndAddIntsAVX512(blocks []block, keys []uint64, seed uint64, found *bitset) (hits int)

//go:noescape
func queryPackedAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64, found *bitset) (hits int)

//go:noescape
func addPackedAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64)

//go:noescape
func testAndAddPackedAVX512(blocks []block, data []byte, keys, width, stride int, seed uint64, found *bitset) (hits int)

// runFused is runPiece for only the first round and at least a group of keys, if
// one of these kernels takes them.
func (t *table) runFused(op operation, keys *Keys, start int, found *bitset) (hits int, ran bool) {
	switch n := keys.pieceLen(start); {
	case cpu.Active != cpu.AVX512 || t.needsAtomics():
		return 0, false
	case keys.form() == formFixed && keys.width() > 8 && keys.extent() <= 16:
		data, width, stride := keys.records(start, n)
		raceReadFields(data, n, width, stride)
		switch op {
		case opQuery:
			hits = queryPackedAVX512(t.blocks, data, n, width, stride, t.seed, found)
		case opTestAndAdd:
			hits = testAndAddPackedAVX512(t.blocks, data, n, width, stride, t.seed, found)
		default:
			addPackedAVX512(t.blocks, data, n, width, stride, t.seed)
		}
	case (keys.form() == formSigned || keys.form() == formUnsigned) && keys.extent() == 8:
		ints := elements[uint64](keys)[start:][:n]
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
