package bloom

import (
	"math/bits"
	"sync"

	"github.com/bloom/bloom/internal/layout"
)

// A SyncFilter is a filter for any number of readers and writers at once.
// Readers never wait. A key whose add has returned is always found, and of
// goroutines that race to test and add one key, at most one is told that it is new.
//
// The zero SyncFilter holds nothing, and adding to it panics.
type SyncFilter struct {
	table

	// A writer of one key holds that key's lock and ORs atomically. Atomic ORs
	// alone could tell two goroutines that one key is new, each having set some
	// of its bits, and so could a lock for each block. A writer of many keys
	// holds all the locks, and runs the kernels of a plain Filter.
	keyLocks [64]paddedMutex
}

// From this many new keys, taking every lock costs less than atomic ORs.
const lockAllFrom = 48

type paddedMutex struct {
	sync.Mutex
	_ [56]byte // the rest of a cache line
}

// NewSync is [New] for a [SyncFilter].
func NewSync(capacity int, rate float64, opts ...Option) (*SyncFilter, error) {
	plan, err := PlanFor(capacity, rate)
	if err != nil {
		return nil, err
	}
	return plan.NewSync(opts...)
}

// NewSync returns an empty [SyncFilter] of the plan's shape.
func (p Plan) NewSync(opts ...Option) (*SyncFilter, error) {
	f, err := p.New(opts...)
	if err != nil {
		return nil, err
	}
	f.shared = true
	return &SyncFilter{table: f.table}, nil
}

// Add adds key.
func (s *SyncFilter) Add(key []byte) { s.AddHash(Hash(key, s.seed)) }

// AddString adds the bytes of key.
func (s *SyncFilter) AddString(key string) { s.AddHash(hashString(key, s.seed)) }

// AddUint64 adds an integer key. Convert a signed one with uint64(key).
func (s *SyncFilter) AddUint64(key uint64) { s.AddHash(hashUint64(key, s.seed)) }

// AddHash adds the key whose [Hash] under the filter's seed is hash.
func (s *SyncFilter) AddHash(hash uint64) { s.TestAndAddHash(hash) }

// TestAndAdd adds key, and reports whether it may have been there already.
func (s *SyncFilter) TestAndAdd(key []byte) bool { return s.TestAndAddHash(Hash(key, s.seed)) }

// TestAndAddString is [SyncFilter.TestAndAdd] for the bytes of key.
func (s *SyncFilter) TestAndAddString(key string) bool {
	return s.TestAndAddHash(hashString(key, s.seed))
}

// TestAndAddUint64 is [SyncFilter.TestAndAdd] for an integer key.
func (s *SyncFilter) TestAndAddUint64(key uint64) bool {
	return s.TestAndAddHash(hashUint64(key, s.seed))
}

// TestAndAddHash is [SyncFilter.TestAndAdd] for the key whose [Hash] under the
// filter's seed is hash.
func (s *SyncFilter) TestAndAddHash(hash uint64) bool {
	s.beginWrite()
	return s.MayContainHash(hash) || s.claim(hash)
}

// claim tests and adds under the key's lock.
func (s *SyncFilter) claim(hash uint64) (present bool) {
	lock := &s.keyLocks[advance(hash)%uint64(len(s.keyLocks))]
	lock.Lock()
	defer lock.Unlock()
	if s.MayContainHash(hash) {
		return true
	}
	s.addAtomically(hash)
	return false
}

func (s *SyncFilter) addAtomically(hash uint64) {
	for range s.rounds {
		index, pattern := locate(hash, len(s.blocks))
		addOneAtomic(&s.blocks[index], pattern)
		hash = advance(hash)
	}
}

// AddBatch adds every key. Writers of large batches hash and look up their keys
// side by side, and take turns of a few microseconds to set the bits.
func (s *SyncFilter) AddBatch(keys Keys) {
	s.beginWrite()
	for start := 0; start < keys.count; start += keys.pieceLen(start) {
		var found bitset
		s.writePiece(opAdd, &keys, start, &found)
	}
}

// TestAndAddBatch is [Filter.TestAndAddBatch]. Other goroutines' keys may come
// between those of the batch.
func (s *SyncFilter) TestAndAddBatch(keys Keys, out []bool) (hits int) {
	s.beginWrite()
	out = output(out, keys.count, keys.count)
	for start := 0; start < keys.count; start += keys.pieceLen(start) {
		var found bitset
		hits += s.writePiece(opTestAndAdd, &keys, start, &found)
		found.expand(out[start:][:keys.pieceLen(start)])
	}
	return hits
}

// writePiece is runPiece beside other writers. It queries first, with no lock:
// a hit is final, and the blocks of the other keys come into cache.
func (s *SyncFilter) writePiece(op operation, keys *Keys, start int, found *bitset) (hits int) {
	var scratch [layout.PieceKeys]uint64
	hashes := keys.hashes(start, scratch[:keys.pieceLen(start)], s.seed)
	piece := Hashes(hashes)
	if hits = s.runPiece(opQuery, &piece, 0, found); hits == len(hashes) {
		return hits
	}

	missed, absent := found.complement(len(hashes)), scratch[:0]
	for base := 0; base < len(hashes); base += 64 {
		for word := missed.word(base); word != 0; word &= word - 1 {
			absent = append(absent, hashes[base+bits.TrailingZeros64(word)])
		}
	}
	var late bitset // of the absent keys, those added since the query or earlier in the batch
	if lateHits := s.writeAbsent(op, absent, &late); lateHits > 0 {
		missed.keepPassed(len(hashes), &late)
		for i := range found {
			found[i] |= missed[i]
		}
		hits += lateHits
	}
	return hits
}

// writeAbsent applies op to hashes, which it may overwrite.
func (s *SyncFilter) writeAbsent(op operation, hashes []uint64, found *bitset) (hits int) {
	switch {
	case !s.needsAtomics() && len(hashes) >= lockAllFrom:
		for i := range s.keyLocks {
			s.keyLocks[i].Lock()
		}
		hits = s.runRounds(op, hashes, hashes, found)
		for i := range s.keyLocks {
			s.keyLocks[len(s.keyLocks)-1-i].Unlock() // The first last, so that a waiter then finds all free.
		}
	case s.needsAtomics() && op == opAdd: // No one writes without atomics.
		for _, hash := range hashes {
			s.addAtomically(hash)
		}
	default:
		for i, hash := range hashes {
			hit := s.claim(hash)
			found.put(i, hit)
			hits += bit(hit)
		}
	}
	return hits
}

// Snapshot returns a copy as a plain [Filter], to store or combine. It may run
// beside writers, and has every key whose add returned before it began.
func (s *SyncFilter) Snapshot() *Filter {
	f := &Filter{tableOf(s.Plan(), s.options, allocate(len(s.blocks), s.options))}
	for i := range s.blocks {
		loadBlock(&f.blocks[i], &s.blocks[i])
	}
	return f
}
