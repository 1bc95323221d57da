//go:build !amd64 || purego

package bloom

func (*table) runFused(operation, *Keys, int, *bitset) (hits int, ran bool) { return 0, false }
