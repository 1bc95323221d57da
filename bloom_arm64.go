package bloom

import "github.com/bloom/bloom/internal/batch"

// arm64 runs the pure-Go kernels.

func query(blocks []block, hashes []uint64, found *batch.Bitset) int {
	return queryGeneric(blocks, hashes, found)
}

func add(blocks []block, hashes []uint64) { addGeneric(blocks, hashes) }

func testAndAdd(blocks []block, hashes []uint64, found *batch.Bitset) int {
	return testAndAddGeneric(blocks, hashes, found)
}

func unite(dst, src []block) { uniteGeneric(dst, src) }

func countBits(blocks []block) (setBits, patterns uint64) { return countBitsGeneric(blocks) }

func queryHash(t *table, hash uint64) bool { return queryHashGeneric(t, hash) }

func queryInt(t *table, key uint64) bool { return queryIntGeneric(t, key) }

func addHash(t *table, hash uint64) bool { return addHashGeneric(t, hash) }

func addInt(t *table, key uint64) bool { return addIntGeneric(t, key) }

func (*table) probeFused(operation, *batch.Keys, batch.Piece, *batch.Bitset) (hits int, ran bool) {
	return 0, false
}
