package ribbon

import (
	"math/bits"
	"slices"
)

const (
	partBits     = 11 // A part of 2^11 values is sorted inside the first-level cache.
	maxSplitBits = 11 // More parts than this are slow to write to at once.
	crowdedBin   = 24 // Insertion sort takes bins up to this size.
)

// sortedValues replaces hashes with their distinct values in order, and returns
// those. Scratch must be as long.
//
// It splits them into parts by their top bits, and each part into bins of about
// one value by the next bits. slices.Sort alone would take as long as all the rest
// of a build, and gets only the bins that are crowded.
func sortedValues(hashes, scratch []uint64) []uint64 {
	values := hashes
	for i, hash := range hashes {
		values[i] = valueOf(hash)
	}
	size := bits.Len(uint(len(values)))
	splitBits := min(max(size-partBits, 0), maxSplitBits)
	partEnds, binEnds := make([]int, 1<<splitBits), make([]int, 1<<(size-splitBits))
	distribute(scratch, values, 0, partEnds)
	from := 0
	for _, to := range partEnds {
		part := values[from:to]
		if distribute(part, scratch[from:to], splitBits, binEnds) > crowdedBin {
			sortCrowded(part, binEnds)
		}
		insertionSort(part)
		from = to
	}
	return slices.Compact(values)
}

// distribute copies src to dst, in the order of the bits that follow the first skip.
// It uses enough of them to index ends, whose length is a power of two, and leaves
// there where each bin ends. It returns the size of the largest bin.
func distribute(dst, src []uint64, skip int, ends []int) (largest int) {
	shift, mask := uint(64-skip-bits.TrailingZeros(uint(len(ends))))%64, uint64(len(ends)-1)
	clear(ends)
	for _, value := range src {
		ends[value>>shift&mask]++
	}
	total := 0
	for i, count := range ends {
		ends[i], total, largest = total, total+count, max(largest, count)
	}
	for _, value := range src {
		end := &ends[value>>shift&mask]
		dst[*end] = value
		*end++
	}
	return largest
}

func sortCrowded(values []uint64, binEnds []int) {
	from := 0
	for _, to := range binEnds {
		if to-from > crowdedBin {
			slices.Sort(values[from:to])
		}
		from = to
	}
}

func insertionSort(values []uint64) {
	for i, value := range values {
		for ; i > 0 && values[i-1] > value; i-- {
			values[i] = values[i-1]
		}
		values[i] = value
	}
}
