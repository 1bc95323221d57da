package bloom

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/bloom/bloom/internal/layout"
)

// The kernels for blocks that other goroutines may be writing. Such blocks are
// always on the heap, so their words are aligned.

func atomicWords(b *block) *[layout.BlockWords]atomic.Uint64 {
	return (*[layout.BlockWords]atomic.Uint64)(unsafe.Pointer(b))
}

// littleEndian converts between a word and what an atomic operation sees of it.
func littleEndian(value uint64) uint64 {
	if cpu.IsBigEndian {
		return bits.ReverseBytes64(value)
	}
	return value
}

func loadBlock(dst, src *block) {
	words := atomicWords(src)
	for i := range words {
		putWord(dst, i, littleEndian(words[i].Load()))
	}
}

func queryOneAtomic(b *block, pattern uint64) bool {
	var snapshot block
	loadBlock(&snapshot, b)
	return queryOne(&snapshot, pattern)
}

func queryAtomic(blocks []block, hashes []uint64, found *bitset) (hits int) {
	for i, hash := range hashes {
		index, pattern := locate(hash, len(blocks))
		hit := queryOneAtomic(&blocks[index], pattern)
		found.put(i, hit)
		hits += bit(hit)
	}
	return hits
}

func addOneAtomic(b *block, pattern uint64) {
	words := atomicWords(b)
	for i := range words {
		words[i].Or(littleEndian(patternBit(pattern, i)))
	}
}
