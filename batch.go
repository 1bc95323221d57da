package bloom

import (
	"fmt"
	"math/bits"

	"github.com/bloom/bloom/internal/layout"
)

// A batch is cut into pieces. A kernel runs on a piece once for each round.
// Unless it can hash the keys itself, they are first hashed into scratch on the stack.

// An operation is what a batch does with its keys. It is a value to switch on
// because a call through a function value would move the buffers to the heap.
type operation uint8

const (
	opQuery operation = iota
	opAdd
	opTestAndAdd
	opLaterRounds // of a query whose first round is in found
)

// output returns the first need elements of out.
func output[T any](out []T, need, keys int) []T {
	if len(out) < need {
		panicShortOutput(len(out), need, keys)
	}
	return out[:need]
}

func panicShortOutput(length, need, keys int) {
	panic(fmt.Sprintf("bloom: output too short: its length is %d, and %d keys need %d", length, keys, need))
}

func (t *table) runToBools(op operation, keys *Keys, out []bool) (hits int) {
	out = output(out, keys.count, keys.count)
	t.beginRead()
	for start := 0; start < keys.count; start += keys.pieceLen(start) {
		var found bitset
		hits += t.runPiece(op, keys, start, &found)
		found.expand(out[start:][:keys.pieceLen(start)])
	}
	return hits
}

// runPiece applies op to the piece of keys that begins at start. Unless op is
// opAdd, it records the hits in found, which must be clear, and counts them.
func (t *table) runPiece(op operation, keys *Keys, start int, found *bitset) (hits int) {
	n := keys.pieceLen(start)
	switch {
	case n < layout.GroupKeys:
		return t.runFew(op, keys, start, found)
	case t.rounds == 1 && keys.form() == formHashes:
		return t.runRound(op, elements[uint64](keys)[start:][:n], found)
	case t.rounds == 1 || t.rounds > 1 && op == opQuery:
		switch hits, ran := t.runFused(op, keys, start, found); {
		case !ran:
		case t.rounds == 1:
			return hits
		case hits < layout.GroupKeys:
			return t.confirmFew(keys, start, found)
		default:
			op = opLaterRounds
		}
	}
	// Go clears scratch on every call, so a short piece must not get a long one.
	switch {
	case n <= 32:
		var scratch [32]uint64
		return t.runRounds(op, keys.hashes(start, scratch[:n], t.seed), scratch[:], found)
	case n <= 256:
		var scratch [256]uint64
		return t.runRounds(op, keys.hashes(start, scratch[:n], t.seed), scratch[:], found)
	default:
		var scratch [layout.PieceKeys]uint64
		return t.runRounds(op, keys.hashes(start, scratch[:n], t.seed), scratch[:], found)
	}
}

// runFew takes less than a group through the single-key kernels.
func (t *table) runFew(op operation, keys *Keys, start int, found *bitset) (hits int) {
	var scratch [layout.GroupKeys]uint64
	for i, hash := range keys.hashes(start, scratch[:keys.pieceLen(start)], t.seed) {
		var hit bool
		if op == opQuery {
			hit = queryHash(t, hash)
		} else {
			hit = addHash(t, hash)
		}
		if op != opAdd {
			found.put(i, hit)
			hits += bit(hit)
		}
	}
	return hits
}

// confirmFew takes the few keys that passed a first round through all their
// rounds, which spares hashing the whole piece again.
func (t *table) confirmFew(keys *Keys, start int, found *bitset) (hits int) {
	var scratch [layout.GroupKeys]uint32
	passed := found.appendPositions(scratch[:0], keys.pieceLen(start), 0)
	*found = bitset{}
	for _, i := range passed {
		var hash [1]uint64
		keys.hashPiece(start+int(i), hash[:], t.seed)
		hit := queryHash(t, hash[0])
		found.put(int(i), hit)
		hits += bit(hit)
	}
	return hits
}

// runRounds applies op to the hashes. Only later rounds use scratch, which may
// be where the hashes are.
func (t *table) runRounds(op operation, hashes, scratch []uint64, found *bitset) (hits int) {
	switch {
	case len(t.blocks) == 0:
		return 0
	case t.rounds == 1:
		return t.runRound(op, hashes, found)
	case op == opQuery:
		t.runRound(opQuery, hashes, found)
		fallthrough
	case op == opLaterRounds:
		return t.laterRounds(hashes, scratch, found)
	case op == opTestAndAdd:
		return t.testAndAddRounds(hashes, found)
	}
	t.runRound(opAdd, hashes, nil)
	for range t.rounds - 1 {
		hashes = advanceAll(scratch, hashes)
		t.runRound(opAdd, hashes, nil)
	}
	return 0
}

func (t *table) runRound(op operation, hashes []uint64, found *bitset) (hits int) {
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

// laterRounds runs each round only on the keys that passed the last, so that
// nearly every absent key costs one cache line.
func (t *table) laterRounds(hashes, scratch []uint64, found *bitset) (hits int) {
	keys, passed := len(hashes), *found
	for round := 1; round < t.rounds && (round == 1 || hits > 0); round++ {
		survivors := scratch[:0]
		for base := 0; base < len(hashes); base += 64 {
			for word := passed.word(base); word != 0; word &= word - 1 {
				survivors = append(survivors, advance(hashes[base+bits.TrailingZeros64(word)]))
			}
		}
		hashes, passed = survivors, bitset{}
		if hits = t.runRound(opQuery, hashes, &passed); hits < len(hashes) {
			found.keepPassed(keys, &passed)
		}
	}
	return hits
}

// testAndAddRounds lays each key's rounds side by side, because a key must
// finish before the next one starts. A key was there if every round was.
func (t *table) testAndAddRounds(hashes []uint64, found *bitset) (hits int) {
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
		var passed bitset
		testAndAdd(t.blocks, steps[:len(keys)*t.rounds], &passed)
		for i := range keys {
			hit := passed.allSet(i*t.rounds, t.rounds)
			found.put(start+i, hit)
			hits += bit(hit)
		}
	}
	return hits
}
