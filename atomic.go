package bloom

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/memory"
)

// The kernels for blocks that other goroutines may be writing. Such blocks are
// always on the heap, so their words are aligned.

func atomicWords(b *block) *[layout.BlockWords]atomic.Uint64 {
	return (*[layout.BlockWords]atomic.Uint64)(unsafe.Pointer(b))
}

func loadBlock(dst, src *block) {
	words := atomicWords(src)
	for i := range words {
		putWord(dst, i, memory.LittleEndian(words[i].Load()))
	}
}

func queryOneAtomic(b *block, pattern uint64) bool {
	var snapshot block
	loadBlock(&snapshot, b)
	return queryOne(&snapshot, pattern)
}

func queryAtomic(blocks []block, hashes []uint64, found *batch.Bitset) (hits int) {
	for i, hash := range hashes {
		index, pattern := locate(hash, len(blocks))
		hits += found.Put(i, queryOneAtomic(&blocks[index], pattern))
	}
	return hits
}

func addOneAtomic(b *block, pattern uint64) {
	words := atomicWords(b)
	for i := range words {
		words[i].Or(memory.LittleEndian(patternBit(pattern, i)))
	}
}

func (t *table) addAtomically(hash uint64) {
	for range t.rounds {
		index, pattern := locate(hash, len(t.blocks))
		addOneAtomic(&t.blocks[index], pattern)
		hash = advance(hash)
	}
}

// foldIntoAtomic is foldInto for a shared dst.
func foldIntoAtomic(dst, src []block, factor int) {
	for i := range dst {
		var folded [1]block
		foldInto(folded[:], src[i*factor:], factor)
		words := atomicWords(&dst[i])
		for w := range words {
			if bits := memory.LittleEndian(word(&folded[0], w)); bits&^words[w].Load() != 0 {
				words[w].Or(bits)
			}
		}
	}
}

// clearShared clears the blocks beside their readers. The caller holds off any
// writer that does not use atomics.
func (t *table) clearShared() {
	for stretch := range slices.Chunk(t.blocks, stretchBlocks) {
		if !t.needsAtomics() {
			clear(stretch)
			continue
		}
		for i := range stretch {
			words := atomicWords(&stretch[i])
			for w := range words {
				words[w].Store(0)
			}
		}
	}
}

// loadBlocks copies as many shared blocks as dst has room for, and returns that part of it.
func loadBlocks(dst, src []block) []block {
	dst = dst[:min(len(dst), len(src))]
	for i := range dst {
		loadBlock(&dst[i], &src[i])
	}
	return dst
}

// copies yields shared blocks a stretch at a time, in one buffer.
func (t *table) copies(yield func([]byte) bool) {
	buffer := make([]block, min(len(t.blocks), stretchBlocks))
	for stretch := range slices.Chunk(t.blocks, stretchBlocks) {
		if !yield(memory.Bytes(loadBlocks(buffer, stretch))) {
			return
		}
	}
}
