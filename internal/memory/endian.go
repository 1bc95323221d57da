package memory

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

// LittleEndian converts between a little-endian word in memory and what an atomic
// operation sees of it.
func LittleEndian(word uint64) uint64 {
	if cpu.IsBigEndian {
		return bits.ReverseBytes64(word)
	}
	return word
}
