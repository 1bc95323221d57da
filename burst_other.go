//go:build !amd64 || purego

package bloom

func (t *table) applyToBools(op operation, keys Keys, out []bool) (hits int) {
	return t.applyInPieces(op, keys.batch(), out)
}
