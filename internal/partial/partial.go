// Package partial is how module bloombeam works on a part of a blocked filter,
// which is a range of its blocks, without package bloom exporting the means.
package partial

import "github.com/bloom/bloom/internal/stored"

// Kernels is set when package bloom is initialized.
var Kernels interface {
	// Header checks a plan, and returns the header of its filter without a checksum.
	Header(p Plan, seed uint64) (stored.Header, error)

	// Locate sets indexes[i] to the block of the first round of hashes[i], in a
	// filter of total blocks.
	Locate(indexes []uint32, hashes []uint64, total int)

	// Advance replaces each hash with the one whose first round is its second.
	Advance(hashes []uint64)

	// Add adds the first round of each hash to part, which is the blocks from first
	// on of a filter of total blocks. It panics if a round lies outside the part.
	Add(part []byte, first, total int, hashes []uint64)

	// Unite sets in dst the bits of src, which must be as long.
	Unite(dst, src []byte)

	// NewCensus returns a Census that has counted nothing.
	NewCensus() Census
}

// Plan is bloom.Plan.
type Plan struct {
	Capacity int64
	Rate     float64
	Bytes    int64
	Rounds   int
}

// A Census makes a filter's estimates from its blocks as they go by.
type Census interface {
	// Count takes whole blocks.
	Count(blocks []byte)

	// Estimate returns what EstimatedKeys and EstimatedRate would, once all the
	// blocks have been counted.
	Estimate(p Plan) (keys int64, saturated bool, rate float64)
}
