package bloom

import (
	"encoding/binary"
	"math/bits"

	"github.com/bloom/bloom/internal/bitmap"
	"github.com/bloom/bloom/internal/layout"
)

// A bitset has one answer for each key of a piece, lowest bit first. The bits
// past the last key are clear.
type bitset [layout.PieceKeys / 8]byte

func bitmapLen(keys int) int { return int((uint(keys) + 7) / 8) }

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (b *bitset) get(i int) bool { return b[uint(i)/8]>>(uint(i)%8)&1 != 0 }

// put stores bit i, which must be clear.
func (b *bitset) put(i int, set bool) { b[uint(i)/8] |= byte(bit(set)) << (uint(i) % 8) }

// word returns the 64 bits from base, a multiple of 8.
func (b *bitset) word(base int) uint64 { return binary.LittleEndian.Uint64(b[uint(base)/8:]) }

// putWord stores the 64 bits from base, a multiple of 8, and counts those that are set.
func (b *bitset) putWord(base int, word uint64) int {
	binary.LittleEndian.PutUint64(b[uint(base)/8:], word)
	return bits.OnesCount64(word)
}

// allSet reports whether the n bits from i are set. They must begin before the
// last word, and n is at most 56.
func (b *bitset) allSet(i, n int) bool { return ^b.word(i)>>(uint(i)%8)&(1<<n-1) == 0 }

// complement returns the first n bits inverted.
func (b *bitset) complement(n int) (inverted bitset) {
	for base := 0; base < n; base += 64 {
		inverted.putWord(base, ^b.word(base)&(1<<(n-base)-1))
	}
	return inverted
}

// keepPassed clears the k-th set bit among the first n unless passed has bit k.
func (b *bitset) keepPassed(n int, passed *bitset) {
	k := 0
	for base := 0; base < n; base += 64 {
		var kept uint64
		for word := b.word(base); word != 0; word &= word - 1 {
			kept |= word & -word * uint64(bit(passed.get(k)))
			k++
		}
		b.putWord(base, kept)
	}
}

// appendPositions appends first+i for each set bit i among the first n.
func (b *bitset) appendPositions(dst []uint32, n int, first uint32) []uint32 {
	for base := 0; base < n; base += 64 {
		for word := b.word(base); word != 0; word &= word - 1 {
			dst = append(dst, first+uint32(base+bits.TrailingZeros64(word)))
		}
	}
	return dst
}

// expand stores the first len(out) bits in out.
func (b *bitset) expand(out []bool) { bitmap.Expand(out, b[:]) }
