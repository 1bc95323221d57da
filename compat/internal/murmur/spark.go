package murmur

import (
	"encoding/binary"
	"math/bits"
)

// Spark is [Sum32], except that each byte after the last whole 4 is signed, and
// is mixed in as a word of its own.
func Spark(key []byte, seed uint32) uint32 {
	mix := func(h, word uint32) uint32 {
		return bits.RotateLeft32(h^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
	}
	h, length := seed, uint32(len(key))
	for ; len(key) >= 4; key = key[4:] {
		h = mix(h, binary.LittleEndian.Uint32(key))
	}
	for _, value := range key {
		h = mix(h, uint32(int8(value)))
	}
	h ^= length
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
