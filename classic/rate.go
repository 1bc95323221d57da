package classic

import (
	"fmt"
	"math"
	"sort"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/errs"
)

// NewForRate is [NewSeeded] with the bits and the seeds chosen so that the
// filter reports at most the share rate of absent elements as present, on
// average, while it holds up to capacity distinct elements.
//
// The rate holds if hash gives unrelated values for different seeds, as
// [bloom.Hash] does. Adding the seed to a weak hash such as [DJB2] does not.
func NewForRate[T any](hash func(element T, seed uint64) uint64, capacity int, rate float64) (*Filter[T], error) {
	bits, hashes, err := sizeFor(capacity, rate)
	if err != nil {
		return nil, err
	}
	// Many hashes XOR the seed into a short input, so that seeds 0, 1, 2 would
	// give neighbouring elements the same bits. These differ in all their bytes.
	seeds := make([]uint64, hashes)
	for i := range seeds {
		seeds[i] = bloom.Hash(nil, uint64(i))
	}
	return NewSeeded(hash, seeds, WithBits(bits))
}

// sizeFor returns the textbook's number of hashes, and the fewest bits for
// which rateBound is within rate.
func sizeFor(capacity int, rate float64) (bits, hashes int, err error) {
	if err := errs.CheckRequest(int64(capacity), rate); err != nil {
		return 0, 0, err
	}
	hashes = max(1, int(math.Round(-math.Log2(rate))))
	tooFew := sort.Search(maxBits, func(i int) bool { return rateBound(i+1, hashes, max(capacity, 1)) <= rate })
	if tooFew == maxBits {
		return 0, 0, fmt.Errorf("%w: %d elements at rate %v need more than the limit of %d bits",
			bloom.ErrTooLarge, capacity, rate, maxBits)
	}
	return tooFew + 1, hashes, nil
}

// rateBound returns an upper bound on the average rate. The textbook's
// fill^hashes is too low, by far in a small filter, because two probes of one
// query can land on the same bit. Probe i does so with a chance of at most
// i/bits, and otherwise finds a set bit with a chance of at most fill.
func rateBound(bits, hashes, elements int) float64 {
	m := float64(bits)
	fill := -math.Expm1(float64(hashes) * float64(elements) * math.Log1p(-1/m))
	rate := 1.0
	for i := range hashes {
		repeat := min(float64(i)/m, 1)
		rate *= repeat + (1-repeat)*fill
	}
	return rate
}
