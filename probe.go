package bloom

import (
	"math/bits"
	"runtime"

	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/layout"
)

// The way of a batch through the blocks: package batch hashes a piece, a kernel
// probes the hashes once for each round, and the answers are written out.

// An operation is what a batch does with its keys. It is a value to switch on
// because a call through a function value would move the buffers to the heap.
type operation uint8

const (
	opQuery operation = iota
	opAdd
	opTestAndAdd
	opLaterRounds // of a query whose first round is in found
)

// apply applies op to the keys that out asks about, and returns the hits.
func (t *table) apply(op operation, keys *batch.Keys, out *batch.Output) (hits int) {
	t.beginRead()
	for p := range batch.Pieces(out.Len(), layout.PieceKeys) {
		var found batch.Bitset
		hits += out.Put(p, &found, t.applyPiece(op, keys, out.Asks(p), &found))
	}
	runtime.KeepAlive(t) // A Mapped is unmapped when it is collected.
	return hits
}

// applyInPieces is apply for bools, which opAdd does not need.
func (t *table) applyInPieces(op operation, keys *batch.Keys, out []bool) (hits int) {
	if op != opQuery {
		t.beginWrite()
	}
	answers := batch.ToNothing(keys.Len())
	if op != opAdd {
		answers = batch.ToBools(out, keys.Len())
	}
	return t.apply(op, keys, &answers)
}

// applyPiece applies op to a piece. Unless op is opAdd, it records the hits in
// found, which must be clear, and counts them.
func (t *table) applyPiece(op operation, keys *batch.Keys, p batch.Piece, found *batch.Bitset) (hits int) {
	// Kernels that take the caller's keys as they are need no scratch.
	if p.Len >= layout.GroupKeys && p.Rows() == nil && (t.rounds == 1 || t.rounds > 1 && op == opQuery) {
		switch hits, ran := t.probeInPlace(op, keys, p, found); {
		case !ran:
		case t.rounds == 1:
			return hits
		case hits < layout.GroupKeys:
			return t.confirmFew(keys, p, hits, found)
		default:
			op = opLaterRounds
		}
	}
	switch {
	case p.Len <= len(batch.BurstScratch{}):
		var scratch batch.BurstScratch
		return t.probe(op, keys.Hashes(p, scratch[:], t.seed), scratch[:], found)
	case p.Len <= len(batch.ShortScratch{}):
		var scratch batch.ShortScratch
		return t.probe(op, keys.Hashes(p, scratch[:], t.seed), scratch[:], found)
	default:
		var scratch batch.Scratch
		return t.probe(op, keys.Hashes(p, scratch[:], t.seed), scratch[:], found)
	}
}

// probeInPlace takes a piece of at least a group through its first round, if a
// kernel can read its keys where they are.
func (t *table) probeInPlace(op operation, keys *batch.Keys, p batch.Piece, found *batch.Bitset) (hits int, ran bool) {
	if keys.Form() == batch.FormHashes {
		return t.probeRound(op, keys.Words(p, nil), found), true
	}
	return t.probeFused(op, keys, p, found)
}

// confirmFew takes the few keys that passed a first round through all their
// rounds, which spares hashing the whole piece again.
func (t *table) confirmFew(keys *batch.Keys, p batch.Piece, passed int, found *batch.Bitset) (hits int) {
	var positions [layout.GroupKeys]uint32
	found.Positions(positions[:passed], 0)
	*found = batch.Bitset{}
	for _, i := range positions[:passed] {
		var scratch [1]uint64
		hits += found.Put(int(i), queryHash(t, keys.Hashes(p.Part(int(i), 1), scratch[:], t.seed)[0]))
	}
	return hits
}

// probe applies op to at most a piece of hashes, in all their rounds. Only later
// rounds use scratch, which is as long and may be where the hashes are.
func (t *table) probe(op operation, hashes, scratch []uint64, found *batch.Bitset) (hits int) {
	switch {
	case len(t.blocks) == 0:
		return 0
	case len(hashes) < layout.GroupKeys:
		return t.probeFew(op, hashes, found)
	case t.rounds == 1:
		return t.probeRound(op, hashes, found)
	case op == opQuery:
		t.probeRound(opQuery, hashes, found)
		fallthrough
	case op == opLaterRounds:
		return t.laterRounds(hashes, scratch, found)
	case op == opTestAndAdd:
		return t.testAndAddRounds(hashes, found)
	}
	t.probeRound(opAdd, hashes, nil)
	for range t.rounds - 1 {
		hashes = advanceAll(scratch, hashes)
		t.probeRound(opAdd, hashes, nil)
	}
	return 0
}

// probeFew takes less than a group through the single-key kernels.
func (t *table) probeFew(op operation, hashes []uint64, found *batch.Bitset) (hits int) {
	for i, hash := range hashes {
		switch op {
		case opQuery:
			hits += found.Put(i, queryHash(t, hash))
		case opTestAndAdd:
			hits += found.Put(i, addHash(t, hash))
		default:
			addHash(t, hash)
		}
	}
	return hits
}

func (t *table) probeRound(op operation, hashes []uint64, found *batch.Bitset) (hits int) {
	switch {
	case op == opAdd:
		add(t.blocks, hashes)
		return 0
	case op == opTestAndAdd:
		return testAndAdd(t.blocks, hashes, found)
	case t.needsAtomics():
		return queryAtomic(t.blocks, hashes, found)
	default:
		return query(t.blocks, hashes, found)
	}
}

func advanceAll(scratch, hashes []uint64) []uint64 {
	scratch = scratch[:len(hashes)]
	for i, hash := range hashes {
		scratch[i] = advance(hash)
	}
	return scratch
}

// laterRounds takes through each round only the keys that passed the last, so that
// nearly every absent key costs one cache line.
func (t *table) laterRounds(hashes, scratch []uint64, found *batch.Bitset) (hits int) {
	keys, passed := len(hashes), *found
	for round := 1; round < t.rounds && (round == 1 || hits > 0); round++ {
		survivors := scratch[:0]
		for base := 0; base < len(hashes); base += 64 {
			for word := passed.Word(base); word != 0; word &= word - 1 {
				survivors = append(survivors, advance(hashes[base+bits.TrailingZeros64(word)]))
			}
		}
		hashes, passed = survivors, batch.Bitset{}
		if hits = t.probeRound(opQuery, hashes, &passed); hits < len(hashes) {
			found.KeepPassed(keys, &passed)
		}
	}
	return hits
}

// testAndAddRounds lays each key's rounds side by side, because a key must
// finish before the next one starts. A key was there if every round was.
func (t *table) testAndAddRounds(hashes []uint64, found *batch.Bitset) (hits int) {
	var steps [256]uint64
	keysPerCall := len(steps) / t.rounds
	for start := 0; start < len(hashes); start += keysPerCall {
		keys := hashes[start:min(start+keysPerCall, len(hashes))]
		for i, hash := range keys {
			for round := range t.rounds {
				steps[i*t.rounds+round] = hash
				hash = advance(hash)
			}
		}
		var passed batch.Bitset
		testAndAdd(t.blocks, steps[:len(keys)*t.rounds], &passed)
		for i := range keys {
			hits += found.Put(start+i, passed.AllSet(i*t.rounds, t.rounds))
		}
	}
	return hits
}
