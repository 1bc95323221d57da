//go:build !purego

package bloom

// The burst kernels, whose twins are the single-key ones in a loop. They assume
// one round, 1 to BurstKeys keys, and a bool at out for each.

import (
	"runtime"

	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/bitmap"
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

//go:noescape
func queryBurstHashesAVX2(t *table, keys []uint64, out *bool) (hits int)

//go:noescape
func queryBurstIntsAVX2(t *table, keys []uint64, out *bool) (hits int)

//go:noescape
func queryBurstShortAVX2(t *table, first *byte, keys, width, stride int, out *bool) (hits int)

//go:noescape
func addBurstHashesAVX2(t *table, keys []uint64)

//go:noescape
func addBurstIntsAVX2(t *table, keys []uint64)

//go:noescape
func addBurstShortAVX2(t *table, first *byte, keys, width, stride int)

//go:noescape
func testAndAddBurstHashesAVX2(t *table, keys []uint64, out *bool) (hits int)

//go:noescape
func testAndAddBurstIntsAVX2(t *table, keys []uint64, out *bool) (hits int)

//go:noescape
func testAndAddBurstShortAVX2(t *table, first *byte, keys, width, stride int, out *bool) (hits int)

// applyToBools is apply for bools, which opAdd does not need. A call of a few keys
// is mostly the cost of calls, so it goes straight from here to one kernel.
func (t *table) applyToBools(op operation, keys Keys, out []bool) (hits int) {
	k, n := keys.batch(), keys.Len()
	// The race detector sees the long way.
	if uint(n-1) >= layout.SpanKeys || t.rounds != 1 || len(out) < n && op != opAdd || cpu.Active == cpu.Generic || race.Enabled {
		return t.applyInPieces(op, k, out)
	}
	// AVX-512 locates a group in less time than the burst kernels do.
	if n < layout.GroupKeys || n <= layout.BurstKeys && cpu.Active == cpu.AVX2 {
		switch {
		case k.AreInt64s():
			switch op {
			case opQuery:
				return queryBurstIntsAVX2(t, k.Uint64s(), &out[0])
			case opTestAndAdd:
				return testAndAddBurstIntsAVX2(t, k.Uint64s(), &out[0])
			default:
				addBurstIntsAVX2(t, k.Uint64s())
				return 0
			}
		case k.AreShort():
			switch op {
			case opQuery:
				return queryBurstShortAVX2(t, k.First(), n, k.Width(), k.Stride(), &out[0])
			case opTestAndAdd:
				return testAndAddBurstShortAVX2(t, k.First(), n, k.Width(), k.Stride(), &out[0])
			default:
				addBurstShortAVX2(t, k.First(), n, k.Width(), k.Stride())
				return 0
			}
		}
		var scratch [layout.BurstKeys]uint64
		hashes := k.Hashes(batch.Piece{Len: n}, scratch[:], t.seed)
		switch op {
		case opQuery:
			return queryBurstHashesAVX2(t, hashes, &out[0])
		case opTestAndAdd:
			return testAndAddBurstHashesAVX2(t, hashes, &out[0])
		default:
			addBurstHashesAVX2(t, hashes)
			return 0
		}
	}
	var found batch.Bitset
	switch {
	case k.AreInt64s():
		hits = t.probeInts(op, k.Uint64s(), &found)
	case k.AreShort():
		hits = t.probeShort(op, k.Records(0, n), n, k.Width(), k.Stride(), &found)
	case k.Form() == batch.FormHashes:
		hits = t.probeRound(op, k.Uint64s(), &found)
	default:
		var scratch [layout.SpanKeys]uint64
		hits = t.probeRound(op, k.Hashes(batch.Piece{Len: n}, scratch[:], t.seed), &found)
	}
	runtime.KeepAlive(t) // A Mapped is unmapped when it is collected.
	if op != opAdd {
		bitmap.ExpandShort(out[:n], found[:])
	}
	return hits
}
