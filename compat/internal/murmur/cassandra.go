package murmur

import (
	"encoding/binary"
	"math/bits"
)

// Cassandra is [Sum128], except that the bytes after the last whole 16 are signed.
func Cassandra(key []byte) (a, b uint64) {
	const c1, c2 = 0x87c37b91114253d5, 0x4cf5ad432745937f
	mixA := func(word uint64) uint64 { return bits.RotateLeft64(word*c1, 31) * c2 }
	mixB := func(word uint64) uint64 { return bits.RotateLeft64(word*c2, 33) * c1 }
	length := uint64(len(key))
	for ; len(key) >= 16; key = key[16:] {
		a = (bits.RotateLeft64(a^mixA(binary.LittleEndian.Uint64(key)), 27)+b)*5 + 0x52dce729
		b = (bits.RotateLeft64(b^mixB(binary.LittleEndian.Uint64(key[8:])), 31)+a)*5 + 0x38495ab5
	}
	var tail [2]uint64
	for i, value := range key {
		tail[i/8] ^= uint64(int8(value)) << (8 * (i % 8))
	}
	a, b = a^mixA(tail[0])^length, b^mixB(tail[1])^length
	a += b
	a, b = scramble(a), scramble(a+b)
	a += b
	return a, a + b
}

func scramble(h uint64) uint64 {
	h = (h ^ h>>33) * 0xff51afd7ed558ccd
	h = (h ^ h>>33) * 0xc4ceb9fe1a85ec53
	return h ^ h>>33
}
