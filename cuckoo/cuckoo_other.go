//go:build !amd64 || purego

package cuckoo

import "github.com/bloom/bloom/internal/batch"

func queryGroups(b buckets, s slots, hashes []uint64, found *batch.Bitset) (hits int) {
	return queryGeneric(b, s, hashes, found)
}
