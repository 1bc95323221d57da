package ribbon

import (
	"encoding/binary"
	"math/bits"

	"github.com/bloom/bloom/internal/batch"
	"github.com/bloom/bloom/internal/layout"
)

// queryGeneric asks one layer about a piece of hashes. It sets the bits of those
// that the layer bumps in bumped, and of the others that pass in found. Both must
// be clear.
func queryGeneric(l *layer, hashes []uint64, found, bumped *batch.Bitset) {
	for i, hash := range hashes {
		value := valueOf(hash)
		if start := l.start(value); l.bumps(start) {
			bumped.Put(i, true)
		} else {
			found.Put(i, l.holds(start, value))
		}
	}
}

// holds reports whether the slots of a key's row xor to its fingerprint. It takes
// eight columns a step, so most absent keys take one. The last step may read past
// the panel, which the body's padding allows.
func (l *layer) holds(start uint, value uint64) bool {
	const stepColumns, stepBytes = layout.RibbonColumns, 8 * layout.RibbonColumns
	row, fingerprint := l.equation(value)
	inFirst, inSecond := row<<(start%width), row>>1>>(^start%width)
	stride := 8 * uint(l.bits)
	at := start / width * stride
	for live := ^uint32(0) >> (-l.bits % 32); ; live >>= stepColumns {
		both := l.data[at:][:stride+stepBytes]
		got := parities((*[stepBytes]byte)(both), (*[stepBytes]byte)(both[stride:]), inFirst, inSecond)
		// The last step does not branch on its answer, which may be unpredictable.
		if wrong := byte((got ^ fingerprint) & live); live>>stepColumns == 0 || wrong != 0 {
			return wrong == 0
		}
		at, fingerprint = at+stepBytes, fingerprint>>stepColumns
	}
}

// parities returns in bit i the parity of what a row picks from column i of two panels.
func parities(first, second *[64]byte, inFirst, inSecond uint64) (got uint32) {
	column := func(i int) uint32 {
		return parity(binary.LittleEndian.Uint64(first[8*i:])&inFirst ^ binary.LittleEndian.Uint64(second[8*i:])&inSecond)
	}
	got = 2*column(7) + column(6)
	got = 2*got + column(5)
	got = 2*got + column(4)
	got = 2*got + column(3)
	got = 2*got + column(2)
	got = 2*got + column(1)
	return 2*got + column(0)
}

func parity(word uint64) uint32 { return uint32(bits.OnesCount64(word)) & 1 }

// reduceGeneric subtracts a system's equations from a team's, until they start at
// empty slots. It may stop sooner, and leaves no row 0. A step at an empty slot
// changes nothing. Go has registers for two equations at a time.
func reduceGeneric(rows []uint64, fingerprints []uint32, team *team) {
	for i := 0; i < len(team); i += 2 {
		reducePair(rows, fingerprints, (*[2]equation)(team[i:]))
	}
}

func reducePair(rows []uint64, fingerprints []uint32, pair *[2]equation) {
	fingerprints = fingerprints[:len(rows)]
	a, b := pair[0], pair[1]
	for rows[a.slot]|rows[b.slot] != 0 {
		rowA, rowB := a.row^rows[a.slot], b.row^rows[b.slot]
		if rowA == 0 || rowB == 0 {
			break
		}
		a = equation{a.slot, rowA, a.fingerprint ^ fingerprints[a.slot]}.aligned()
		b = equation{b.slot, rowB, b.fingerprint ^ fingerprints[b.slot]}.aligned()
	}
	pair[0], pair[1] = a, b
}
