//go:build !purego

package bloom

import (
	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/cpu"
)

// siftAVX2 assumes 1 to sieveLines blocks, and a hash for each. It waits for
// memory, so the higher tiers run it too.
//
//go:noescape
func siftAVX2(blocks []*block, hashes []uint64, passed *batch.Bitset)

func sift(blocks []*block, hashes []uint64, passed *batch.Bitset) {
	if cpu.Active >= cpu.AVX2 {
		siftAVX2(blocks, hashes, passed)
	} else {
		siftGeneric(blocks, hashes, passed)
	}
}
