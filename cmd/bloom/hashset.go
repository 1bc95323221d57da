package main

import (
	"math/bits"
	"math/rand/v2"
	"runtime/debug"

	"github.com/bloom/bloom/internal/memory"
)

// A hashSet is an exact set of hashes, by linear probing. Unlike a map, it returns an
// error when memory is short.
type hashSet struct {
	slots   []uint64 // 0 is an empty one
	count   int
	hasZero bool
	mixer   uint64 // random, so that no list can crowd the slots
}

func newHashSet() *hashSet { return &hashSet{mixer: rand.Uint64() | 1} }

// add adds hashes, and keeps in place and in order those that are new.
func (s *hashSet) add(hashes []uint64) (fresh []uint64, err error) {
	if need := s.count + len(hashes); need > len(s.slots)/4*3 {
		if err := s.resize(2 * int64(need)); err != nil {
			return nil, err
		}
	}
	fresh = hashes[:0]
	for _, hash := range hashes {
		if s.put(hash) {
			fresh = append(fresh, hash)
		}
	}
	s.count += len(fresh)
	return fresh, nil
}

func (s *hashSet) put(hash uint64) (isNew bool) {
	if hash == 0 {
		isNew, s.hasZero = !s.hasZero, true
		return isNew
	}
	size := uint64(len(s.slots))
	i, _ := bits.Mul64(hash*s.mixer, size)
	for s.slots[i] != 0 && s.slots[i] != hash {
		if i++; i == size {
			i = 0
		}
	}
	isNew, s.slots[i] = s.slots[i] == 0, hash
	return isNew
}

func (s *hashSet) resize(size int64) error {
	const slotBytes, leastSlots = 8, 1 << 16
	if err := memory.CheckGrowth(int64(len(s.slots))*slotBytes, size*slotBytes); err != nil {
		return err
	}
	slots, err := memory.Make[uint64](max(size, leastSlots), memory.HugePages)
	if err != nil {
		return err
	}
	slots, s.slots = s.slots, slots
	for _, hash := range slots {
		if hash != 0 {
			s.put(hash)
		}
	}
	debug.FreeOSMemory() // No later table fits where the old one was.
	return nil
}
