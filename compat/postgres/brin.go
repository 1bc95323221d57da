package postgres

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/bitmap"
	"github.com/bloom/bloom/internal/errs"
	"github.com/bloom/bloom/internal/memory"
)

const (
	atFlags     = 4
	atHashes    = 6
	atBits      = 8
	atSetBits   = 12
	headerBytes = 16

	leastDistinct = 16
	maxBRINBytes  = 8144 // what fits in a page of 8 KiB
)

// A BRIN is the filter that a BRIN bloom index keeps for one column and range of
// pages, from version 14. It takes any number of readers or one writer. Make one
// with [NewBRIN] or [ParseBRIN].
type BRIN struct {
	bits   []byte
	hashes byte
	flags  uint16
}

// NewBRIN returns the empty filter for n_distinct_per_range, which counts as at
// least 16, and a false_positive_rate from 0.0001 to 0.25.
func NewBRIN(capacity int, rate float64) (*BRIN, error) {
	if err := errs.CheckRequest(int64(capacity), rate); err != nil {
		return nil, err
	}
	if rate < 0.0001 || rate > 0.25 {
		return nil, fmt.Errorf("%w: rate %v is not from 0.0001 to 0.25", bloom.ErrConfig, rate)
	}
	distinct := float64(max(capacity, leastDistinct))
	size := math.Ceil(math.Ceil(-distinct*math.Log(rate)/(math.Ln2*math.Ln2)) / 8)
	if size > maxBRINBytes {
		return nil, fmt.Errorf("%w: %d keys at rate %v need %.0f bytes, and a page holds %d", bloom.ErrTooLarge, capacity, rate, size, maxBRINBytes)
	}
	bits, err := memory.Make[byte](int64(size), memory.SmallPages)
	if err != nil {
		return nil, err
	}
	return &BRIN{bits: bits, hashes: byte(math.Round(math.Ln2 * 8 * size / distinct))}, nil
}

// ParseBRIN returns a copy of the stored value that is all of data: uncompressed,
// and with its length header of 4 bytes.
func ParseBRIN(data []byte) (*BRIN, error) {
	if len(data) <= headerBytes {
		return nil, fmt.Errorf("%w: it has %d bytes, and its header alone has %d", bloom.ErrDamaged, len(data), headerBytes)
	}
	array, err := memory.Clone(data[headerBytes:])
	if err != nil {
		return nil, err
	}
	le := binary.LittleEndian
	f := &BRIN{bits: array, hashes: data[atHashes], flags: le.Uint16(data[atFlags:])}
	switch length, bits, set := le.Uint32(data), le.Uint32(data[atBits:]), le.Uint32(data[atSetBits:]); {
	case length%4 != 0:
		return nil, fmt.Errorf("%w: its length header says that it is compressed, short or out of line", bloom.ErrDamaged)
	case int64(length/4) != int64(len(data)) || int64(bits) != 8*int64(len(f.bits)):
		return nil, fmt.Errorf("%w: the header says %d bytes and %d bits, and it has %d bytes", bloom.ErrDamaged, length/4, bits, len(data))
	case f.hashes == 0:
		return nil, fmt.Errorf("%w: the header says 0 hashes", bloom.ErrDamaged)
	case set != uint32(bitmap.Count(f.bits)):
		return nil, fmt.Errorf("%w: the header says that %d bits are set, and %d are", bloom.ErrDamaged, set, bitmap.Count(f.bits))
	}
	return f, nil
}

// MarshalBinary returns the stored value, uncompressed.
func (f *BRIN) MarshalBinary() ([]byte, error) {
	le, header := binary.LittleEndian, make([]byte, headerBytes)
	le.PutUint32(header, 4*uint32(headerBytes+len(f.bits)))
	le.PutUint16(header[atFlags:], f.flags)
	header[atHashes] = f.hashes
	le.PutUint32(header[atBits:], 8*uint32(len(f.bits)))
	le.PutUint32(header[atSetBits:], uint32(bitmap.Count(f.bits)))
	return slices.Concat(header, f.bits), nil
}

// Add adds key. Leave NULLs out.
func (f *BRIN) Add(key []byte) {
	f.eachBit(key, func(p uint64) bool { bitmap.Set(f.bits, p); return true })
}

// MayContain reports whether key may have been added. False is certain.
func (f *BRIN) MayContain(key []byte) bool {
	return f.eachBit(key, func(p uint64) bool { return bitmap.Get(f.bits, p) })
}

// eachBit reports whether visit is true of all the bits of key.
func (f *BRIN) eachBit(key []byte, visit func(p uint64) bool) bool {
	hashed, bits := Int4(int32(hash(key, 0))), 8*uint64(len(f.bits))
	base, step := hash(hashed, 0x71d924af), hash(hashed, 0xba48b314)
	for i := range uint64(f.hashes) {
		if !visit((base%bits + i*(step%bits)) % bits) {
			return false
		}
	}
	return true
}
