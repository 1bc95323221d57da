//go:build !purego

package cuckoo

import (
	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/race"
)

// The twins of queryGeneric. They assume an even number of buckets from 2 to
// MaxBuckets, and from one group to a piece of hashes, in whole groups.
//
// They may run beside a writer: each bucket is one aligned load, which amd64 makes
// atomically and keeps in order with the loads of moves around the call.

//go:noescape
func queryAVX2(b buckets, s slots, hashes []uint64, found *batch.Bitset) (hits int)

//go:noescape
func queryAVX512(b buckets, s slots, hashes []uint64, found *batch.Bitset) (hits int)

func queryGroups(b buckets, s slots, hashes []uint64, found *batch.Bitset) (hits int) {
	race.Read(hashes)
	switch {
	case cpu.Active >= cpu.AVX512:
		return queryAVX512(b, s, hashes, found)
	case cpu.Active >= cpu.AVX2:
		return queryAVX2(b, s, hashes, found)
	default:
		return queryGeneric(b, s, hashes, found)
	}
}
