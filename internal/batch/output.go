package batch

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/bloom/bloom/internal/bitmap"
)

// An Output is where the answers of a batch go. A kind's loop is:
//
//	for p := range batch.Pieces(out.Len(), len(scratch)) {
//		var found batch.Bitset
//		hashes := keys.Hashes(out.Asks(p), scratch, seed)
//		hits += out.Put(p, &found, probe(hashes, &found))
//	}
type Output struct {
	shape     shape
	count     int // of the answers
	bools     []bool
	bitmap    []byte
	positions []uint32 // those so far
	selection []uint32
}

type shape uint8

const (
	asNothing shape = iota
	asBools
	asBitmap
	asPositions
	asRefined
)

// ToNothing returns an output that drops the answers for that many keys.
func ToNothing(keys int) Output { return Output{count: keys} }

// ToBools returns an output of a bool for each key.
func ToBools(out []bool, keys int) Output {
	return Output{shape: asBools, count: keys, bools: out[:room(len(out), keys, keys)]}
}

// ToBitmap returns an output of a bit for each key.
func ToBitmap(out []byte, keys int) Output {
	return Output{shape: asBitmap, count: keys, bitmap: out[:room(len(out), BitmapLen(keys), keys)]}
}

// ToPositions returns an output that appends the position of each hit to dst.
func ToPositions(dst []uint32, keys int) Output {
	if uint64(keys) > math.MaxUint32+1 {
		panic(fmt.Sprintf("bloom: Select of %d keys: a uint32 has only 2^32 positions", keys))
	}
	return Output{shape: asPositions, count: keys, positions: dst}
}

// ToRefined returns an output that asks only about the keys at the positions in
// selection, and keeps there those that hit.
func ToRefined(selection []uint32) Output {
	return Output{shape: asRefined, count: len(selection), positions: selection[:0], selection: selection}
}

// BitmapLen returns the bytes that hold a bit for each key.
func BitmapLen(keys int) int { return int((uint(keys) + 7) / 8) }

// room returns need, if an output of that length has so many elements.
func room(length, need, keys int) int {
	if length < need {
		panic(tooShort(length, need, keys))
	}
	return need
}

func tooShort(length, need, keys int) string {
	return fmt.Sprintf("bloom: output too short: its length is %d, and %d keys need %d", length, keys, need)
}

// Len returns the number of keys that are asked about.
func (o *Output) Len() int { return o.count }

// Asks returns the keys that a piece of the output's Len asks about. An iterator
// cannot do this: what it yields escapes to the heap.
func (o *Output) Asks(p Piece) Piece {
	if o.shape == asRefined {
		p.rows = &o.selection[p.Start:][:p.Len][0]
	}
	return p
}

// Put writes the answers of a piece, of which hits are set, and returns hits.
func (o *Output) Put(p Piece, found *Bitset, hits int) int {
	switch o.shape {
	case asBools:
		bitmap.Expand(o.bools[p.Start:][:p.Len], found[:])
	case asBitmap:
		copy(o.bitmap[p.Start/8:], found[:BitmapLen(p.Len)])
	case asPositions:
		found.Positions(o.extend(hits), uint32(p.Start))
	case asRefined:
		kept, rows := o.extend(hits), o.selection[p.Start:][:p.Len]
		for base, done := 0, 0; done < len(kept); base += 64 {
			for word := found.Word(base); word != 0; word &= word - 1 {
				kept[done] = rows[base+bits.TrailingZeros64(word)]
				done++
			}
		}
	}
	return hits
}

// extend makes room for n more positions, and returns it. An append through o
// would make every caller's slice escape to the heap.
func (o *Output) extend(n int) []uint32 {
	have := len(o.positions)
	if cap(o.positions)-have < n {
		grown := make([]uint32, have, have+max(have, n))
		copy(grown, o.positions)
		o.positions = grown
	}
	o.positions = o.positions[:have+n]
	return o.positions[have:]
}

// Positions returns the result of ToPositions or ToRefined.
func (o *Output) Positions() []uint32 { return o.positions }
