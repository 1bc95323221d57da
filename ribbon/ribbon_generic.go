package ribbon

import (
	"encoding/binary"
	"math/bits"

	"github.com/bloom/bloom/internal/batch"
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
// four columns a step, so most absent keys take one. The last step may read past
// the panel, which the body's padding allows.
func (l *layer) holds(start uint, value uint64) bool {
	const stepColumns, stepBytes = 4, 32
	row, fingerprint := l.equation(value)
	inFirst, inSecond := row<<(start%width), row>>1>>(^start%width)
	stride := 8 * uint(l.bits)
	at := start / width * stride
	for live := uint32(1)<<l.bits - 1; live != 0; live >>= stepColumns {
		first, second := (*[stepBytes]byte)(l.data[at:]), (*[stepBytes]byte)(l.data[at+stride:])
		column := func(i int) uint32 {
			le := binary.LittleEndian
			return parity(le.Uint64(first[8*i:])&inFirst ^ le.Uint64(second[8*i:])&inSecond)
		}
		if got := column(0) + 2*column(1) + 4*(column(2)+2*column(3)); (got^fingerprint)&live%(1<<stepColumns) != 0 {
			return false
		}
		at, fingerprint = at+stepBytes, fingerprint>>stepColumns
	}
	return true
}

func parity(word uint64) uint32 { return uint32(bits.OnesCount64(word)) & 1 }
