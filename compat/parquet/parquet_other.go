//go:build !amd64 || purego

package parquet

func runInPlace([]block, Keys, int, int, *bitset) (hits int, ran bool) { return 0, false }

func hashShortValues([]uint64, Keys, int) (done int) { return 0 }
