// Package murmur is MurmurHash3 for every package under compat. The standard hash
// comes from a library. Cassandra and Spark each treat a key's last bytes in a way
// of their own, so the standard one would lose their keys.
package murmur

import (
	"sync"

	"github.com/twmb/murmur3"
)

// Sum32 is the standard x86 32-bit hash.
func Sum32(key []byte, seed uint32) uint32 { return murmur3.SeedSum32(seed, key) }

// Sum128 is the standard x64 128-bit hash with seed 0.
func Sum128(key []byte) (a, b uint64) { return murmur3.Sum128(key) }

var longKeys = sync.Pool{New: func() any { return new([]byte) }}

// Sum128Extended is Sum128 of key followed by the byte last.
func Sum128Extended(key []byte, last byte) (a, b uint64) {
	var short [128]byte
	if len(key) < len(short) {
		short[copy(short[:], key)] = last
		return Sum128(short[:len(key)+1])
	}
	long := longKeys.Get().(*[]byte)
	*long = append(append((*long)[:0], key...), last)
	a, b = Sum128(*long)
	longKeys.Put(long)
	return a, b
}
