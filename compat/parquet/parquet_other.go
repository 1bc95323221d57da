//go:build !amd64 || purego

package parquet

import "github.com/bloom/bloom/internal/batch"

func probeInPlace([]block, Keys, int, int, *batch.Bitset) (hits int, ran bool) { return 0, false }

func hashShortValues([]uint64, Keys, int) (done int) { return 0 }
