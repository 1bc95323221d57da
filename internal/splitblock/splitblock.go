// Package splitblock has what compat/parquet and its generator share of
// Parquet's split block filter.
package splitblock

import "github.com/bloom/bloom/internal/sizing"

// BlockBytes is the size of a block.
const BlockBytes = 32

// Salts multiply a key's pattern, one for each word of a block.
var Salts = [8]uint32{0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31}

// Rate returns the false-positive rate of the filter at a mean load of
// keys in a block. The usual formula takes the load to be even, and is too low.
// The last term is equal patterns in one block, which matter only at light loads.
func Rate(load float64) float64 { return min(1, sizing.PassRate(load, 32)+load/(1<<32)) }
