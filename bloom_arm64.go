package bloom

// arm64 runs the pure-Go kernels.

func query(blocks []block, hashes []uint64, found *bitset) int {
	return queryGeneric(blocks, hashes, found)
}

func add(blocks []block, hashes []uint64) { addGeneric(blocks, hashes) }

func testAndAdd(blocks []block, hashes []uint64, found *bitset) int {
	return testAndAddGeneric(blocks, hashes, found)
}

func unite(dst, src []block) { uniteGeneric(dst, src) }

func countBits(blocks []block) (setBits, patterns uint64) { return countBitsGeneric(blocks) }
