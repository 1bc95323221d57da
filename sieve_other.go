//go:build !amd64 || purego

package bloom

import "github.com/bloom/bloom/internal/batch"

func sift(blocks []*block, hashes []uint64, passed *batch.Bitset) {
	siftGeneric(blocks, hashes, passed)
}
