package cassandra

import (
	"fmt"
	"math"
	"strconv"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/errs"
)

const (
	maxBitsPerKey = 20
	spareBits     = 20
	maxWords      = math.MaxInt32
)

func sizeFor(capacity int, rate float64) (words int64, hashes int, err error) {
	if err := errs.CheckRequest(int64(capacity), rate); err != nil {
		return 0, 0, err
	}
	bitsPerKey, hashes := shapeFor(rate)
	switch {
	case hashes == 0:
		return 0, 0, fmt.Errorf("%w: rate %v is below Cassandra's least, 0.0000671", bloom.ErrConfig, rate)
	case int64(capacity) > (64*maxWords-spareBits)/bitsPerKey:
		return 0, 0, fmt.Errorf("%w: %d keys at rate %v are past the format's limit of 16 GiB", bloom.ErrTooLarge, capacity, rate)
	}
	return (int64(capacity)*bitsPerKey + spareBits + 63) / 64, hashes, nil
}

// shapeFor takes the fewest bits a key that can meet the rate, then the fewest hashes that do.
func shapeFor(rate float64) (bitsPerKey int64, hashes int) {
	if rate >= tabledRate(2, 1) {
		return 1, 2 // Cassandra swaps the two here, and so misses the rate.
	}
	for bitsPerKey = 2; bitsPerKey <= maxBitsPerKey; bitsPerKey++ {
		for hashes = 1; hashes <= int(bitsPerKey); hashes++ {
			if tabledRate(float64(bitsPerKey), float64(hashes)) <= rate {
				return bitsPerKey, hashes
			}
		}
	}
	return 0, 0
}

// tabledRate is the textbook's rate to three figures, as Cassandra's table has it.
func tabledRate(bitsPerKey, hashes float64) float64 {
	if bitsPerKey == 5 && hashes == 3 {
		return 0.092 // the one cell that has two figures, for 0.0918
	}
	exact := math.Pow(1-math.Exp(-hashes/bitsPerKey), hashes)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'e', 2, 64), 64) // It reads what it wrote.
	return rounded
}
