package parquet

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/bloom/bloom/internal/bitmap"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

// A bitset has one answer for each key of a piece.
type bitset = [layout.PieceKeys / 8]byte

func (k Keys) pieceLen(start int) int { return min(k.count-start, layout.PieceKeys) }

// AddBatch adds every key. Floats go in by their bits, as other writers add them.
func (f *Filter) AddBatch(keys Keys) {
	f.beginWrite()
	for start := 0; start < keys.count; start += keys.pieceLen(start) {
		f.runPiece(keys, start, keys.pieceLen(start), nil)
	}
}

// MayContainBatch sets out[i] to whether key i may have been added, and returns
// how many may have been. A float zero is looked for with both signs, and NaN,
// which has many bit patterns, always may have been. It panics if out is shorter than keys.
func (f *Filter) MayContainBatch(keys Keys, out []bool) (hits int) {
	if len(out) < keys.count {
		panic(fmt.Sprintf("parquet: output too short: its length is %d, and there are %d keys", len(out), keys.count))
	}
	if !f.beginRead() {
		clear(out[:keys.count])
		return 0
	}
	for start := 0; start < keys.count; start += keys.pieceLen(start) {
		var found bitset
		n := keys.pieceLen(start)
		hits += f.runPiece(keys, start, n, &found)
		bitmap.Expand(out[start:][:n], found[:])
	}
	switch keys.form {
	case formFloat32:
		hits += passEqualFloats(f, elements[float32](keys, 0, keys.count), out)
	case formFloat64:
		hits += passEqualFloats(f, elements[float64](keys, 0, keys.count), out)
	}
	return hits
}

// passEqualFloats corrects the answers for the values that have several bit
// patterns, and returns how many it changed.
func passEqualFloats[T float32 | float64](f *Filter, values []T, out []bool) (changed int) {
	var zero, negativeZero [8]byte
	size := unsafe.Sizeof(T(0))
	negativeZero[size-1] = 0x80
	hasZero := f.MayContain(zero[:size]) || f.MayContain(negativeZero[:size])
	for i, value := range values {
		if (math.IsNaN(float64(value)) || value == 0 && hasZero) && !out[i] {
			out[i] = true
			changed++
		}
	}
	return changed
}

// runPiece queries n keys from start into found, which must be clear, or adds
// them if found is nil.
func (f *Filter) runPiece(keys Keys, start, n int, found *bitset) (hits int) {
	if hits, ran := runInPlace(f.blocks, keys, start, n, found); ran {
		return hits
	}
	// Go clears scratch on every call, so a short piece must not get a long one.
	if n <= 32 {
		var scratch [32]uint64
		return run(f.blocks, keys.hashes(start, scratch[:n]), found)
	}
	var scratch [layout.PieceKeys]uint64
	return run(f.blocks, keys.hashes(start, scratch[:n]), found)
}

func run(blocks []block, hashes []uint64, found *bitset) (hits int) {
	if hits, ran := runInPlace(blocks, Hashes(hashes), 0, len(hashes), found); ran {
		return hits
	}
	if found != nil {
		return queryGeneric(blocks, hashes, found)
	}
	addGeneric(blocks, hashes)
	return 0
}

// beginRead reports whether there are blocks. For the race detector, which
// cannot see the kernels, the first stands for all.
func (f *Filter) beginRead() bool {
	race.Read(f.blocks[:min(len(f.blocks), 1)])
	return len(f.blocks) > 0
}

func (f *Filter) beginWrite() {
	if len(f.blocks) == 0 {
		panic("parquet: add to a zero filter: make one with New or Parse")
	}
	race.Write(f.blocks[:1])
}
