//go:build !amd64 || purego

package batch

func hashInts(out, keys []uint64, seed uint64) { hashIntsGeneric(out, keys, seed) }

func hashFixed(out []uint64, data []byte, width, stride int, seed uint64) {
	hashFixedGeneric(out, data, width, stride, seed)
}

func hashStrings(out []uint64, keys []string, seed uint64) { hashStringsGeneric(out, keys, seed) }

func hashSlices(out []uint64, keys [][]byte, seed uint64) { hashSlicesGeneric(out, keys, seed) }

func hashOffsets32(out []uint64, data []byte, offsets []int32, seed uint64) {
	hashOffsetsGeneric(out, data, offsets, seed)
}

func hashOffsets64(out []uint64, data []byte, offsets []int64, seed uint64) {
	hashOffsetsGeneric(out, data, offsets, seed)
}

func (k *Keys) hashRows(out []uint64, rows []uint32, seed uint64) { k.hashRowsGeneric(out, rows, seed) }
