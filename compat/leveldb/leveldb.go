// Package leveldb is the built-in Bloom filter of LevelDB and goleveldb: one
// filter out of a table's filter block. Its keys are user keys.
//
// The format has no checksum of its own. Errors wrap those of package [bloom].
package leveldb

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/bitmap"
	"github.com/bloom/bloom/internal/memory"
)

const (
	maxProbes = 30 // A larger count is reserved, and passes every key.
	maxBits   = math.MaxUint32
)

// A Filter takes any number of readers or one writer. Make one with [New] or [Parse].
type Filter struct {
	bits   []byte
	probes byte
}

// New returns the empty filter that LevelDB makes for that many keys, repeats
// included. Its usual 10 bits a key give a rate of about 1%.
func New(keys, bitsPerKey int) (*Filter, error) {
	switch {
	case keys < 0 || bitsPerKey < 1:
		return nil, fmt.Errorf("%w: keys %d must be 0 or more, and bits a key %d must be 1 or more", bloom.ErrConfig, keys, bitsPerKey)
	case int64(keys) > maxBits/int64(bitsPerKey):
		return nil, fmt.Errorf("%w: %d keys of %d bits are past the 2^32 bits that the hash reaches", bloom.ErrTooLarge, keys, bitsPerKey)
	}
	size := (max(64, int64(keys)*int64(bitsPerKey)) + 7) / 8
	array, err := memory.Make[byte](size, memory.SmallPages)
	if err != nil {
		return nil, err
	}
	return &Filter{array, byte(min(max(1, 0.69*float64(bitsPerKey)), maxProbes))}, nil
}

// Parse returns a copy of the filter that is all of data.
func Parse(data []byte) (*Filter, error) {
	if len(data) < 2 {
		return nil, fmt.Errorf("%w: it has %d bytes, and the least is 2", bloom.ErrDamaged, len(data))
	}
	array, err := memory.Clone(data[:len(data)-1])
	if err != nil {
		return nil, err
	}
	return &Filter{array, data[len(data)-1]}, nil
}

// MarshalBinary returns the bits, then the number of probes.
func (f *Filter) MarshalBinary() ([]byte, error) { return slices.Concat(f.bits, []byte{f.probes}), nil }

// Add adds key.
func (f *Filter) Add(key []byte) {
	f.eachBit(key, func(p uint64) bool { bitmap.Set(f.bits, p); return true })
}

// MayContain reports whether key may have been added. False is certain.
func (f *Filter) MayContain(key []byte) bool {
	return f.eachBit(key, func(p uint64) bool { return bitmap.Get(f.bits, p) })
}

// eachBit reports whether visit is true of all the bits of key.
func (f *Filter) eachBit(key []byte, visit func(p uint64) bool) bool {
	if f.probes > maxProbes {
		return true
	}
	h := hash(key)
	step := bits.RotateLeft32(h, -17)
	for i := range uint32(f.probes) {
		if !visit(uint64(h+i*step) % (8 * uint64(len(f.bits)))) {
			return false
		}
	}
	return true
}

func hash(key []byte) uint32 {
	const m = 0xc6a4a793
	h := 0xbc9f1d34 ^ uint32(len(key))*m
	for ; len(key) >= 4; key = key[4:] {
		h = (h + binary.LittleEndian.Uint32(key)) * m
		h ^= h >> 16
	}
	if len(key) == 0 {
		return h
	}
	for i, b := range key {
		h += uint32(b) << (8 * i)
	}
	h *= m
	return h ^ h>>24
}
