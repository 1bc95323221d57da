package unblocked

import (
	"fmt"
	"math"

	"github.com/bloom/bloom"
)

// IdealBits returns the textbook's bits for a capacity and a rate, before any
// rounding to a whole number.
func IdealBits(capacity int, rate float64) float64 {
	ln2 := math.Ln2 // The libraries square a float64, and a constant would be squared exactly.
	return -float64(capacity) * math.Log(rate) / (ln2 * ln2)
}

// JavaBits rounds bits, a whole number, up to whole words, of which Guava and
// Spark take as many as a Java array holds.
func JavaBits(bits float64) (uint64, error) {
	const most = 64 * math.MaxInt32
	switch {
	case bits < 1:
		return 0, fmt.Errorf("%w: its size comes to %.0f bits, and must be 1 or more", bloom.ErrConfig, bits)
	case bits > most:
		return 0, fmt.Errorf("%w: %.0f bits are past the format's limit of 16 GiB", bloom.ErrTooLarge, bits)
	}
	return 64 * WordsFor(uint64(bits)), nil
}
