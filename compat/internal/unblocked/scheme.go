package unblocked

import (
	"math"
	"math/bits"

	"github.com/bloom/bloom/compat/internal/murmur"
)

// A Scheme is a library's way from a key to its probes. They are told apart by a
// switch, since a call through a function value would move every key to the heap.
type Scheme uint8

// The schemes.
const (
	BitsAndBlooms Scheme = iota
	Guava32
	Guava64
	SparkV1
	SparkV2
)

// isNarrow reports whether the scheme's sums have 32 bits.
func (s Scheme) isNarrow() bool { return s == Guava32 || s == SparkV1 }

// A hash gives probe i, from 0, the wrapping sum base + i*step. Bits-and-blooms
// alternates between two of each, and the others have one of each, twice. A sum
// of 32 bits is kept in the high half, where it wraps and has its sign as one of 64 does.
type hash struct{ base, step [2]uint64 }

func (s *Shape) hash(h *hash, key []byte) {
	var base, step uint64
	switch s.Scheme {
	case BitsAndBlooms:
		h.base[0], h.base[1] = murmur.Sum128(key)
		h.step[0], h.step[1] = murmur.Sum128Extended(key, 1)
		return
	case Guava32:
		a, _ := murmur.Sum128(key)
		base, step = a<<32, a>>32<<32
	case Guava64:
		base, step = murmur.Sum128(key)
	case SparkV1:
		a := murmur.Spark(key, 0)
		base, step = uint64(a)<<32, uint64(murmur.Spark(key, a))<<32
	case SparkV2:
		a := murmur.Spark(key, uint32(s.Seed))
		base, step = uint64(int32(a))*math.MaxInt32, uint64(int32(murmur.Spark(key, a)))
	}
	if s.Scheme != Guava64 { // The others count their probes from 1.
		base += step
	}
	h.base[0], h.base[1], h.step[0], h.step[1] = base, base, step, step
}

// A locator turns a probe's sum into a position, with no division.
type locator struct {
	flip             uint64 // the bits that are inverted in a sum whose top bit is set
	shift            uint64
	bits, reciprocal uint64
}

func locatorOf(s Shape) locator {
	l := locator{flip: math.MaxUint64, bits: s.Bits, reciprocal: math.MaxUint64 / s.Bits}
	switch {
	case s.Scheme == BitsAndBlooms:
		l.flip = 0
	case s.Scheme == Guava64:
		l.flip = 1 << 63
	case s.Scheme.isNarrow():
		l.shift = 32
	}
	return l
}

// sum returns the sum of probe i.
func (h *hash) sum(i uint64) uint64 { return h.base[i%2] + i*h.step[(i+1)/2%2] }

// position returns the bit of a probe that has that sum.
func (l locator) position(sum uint64) uint64 {
	if l.flip != 0 {
		sum = (sum ^ l.flip&signOf(sum)) >> (l.shift % 64)
	}
	quotient, _ := bits.Mul64(sum, l.reciprocal) // exact, or 1 too small
	sum -= (quotient + 1) * l.bits
	// The compiler makes a branch of any choice of an address, and this one is a toss-up.
	return sum + l.bits&signOf(sum)
}

// signOf returns 64 copies of the top bit of x.
func signOf(x uint64) uint64 { return uint64(int64(x) >> 63) }
