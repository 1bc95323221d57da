package unblocked

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/memory"
)

// CheckHeader refuses data that ends inside a header of that size.
func CheckHeader(data []byte, size int) error {
	if len(data) < size {
		return fmt.Errorf("%w: it is cut short: it has %d bytes, fewer than its header's %d", bloom.ErrDamaged, len(data), size)
	}
	return nil
}

// CheckShape returns an error of that kind unless a filter can have so many bits and hashes.
func CheckShape(kind error, bits, hashes int64) error {
	// No library's sizing goes past this. The limit keeps the work for one key in
	// proportion to the filter, whatever a header says.
	most := min(max(bits, 1<<16), math.MaxInt32)
	switch {
	case bits < 1:
		return fmt.Errorf("%w: %d bits leave no room for a key", kind, bits)
	case hashes < 1:
		return fmt.Errorf("%w: %d hashes would pass every key", kind, hashes)
	case hashes > most:
		return fmt.Errorf("%w: %d hashes are past the limit of %d for %d bits", kind, hashes, most, bits)
	}
	return nil
}

// Parse returns a filter whose length bits are all of body, as big-endian words.
func Parse(s Shape, length uint64, body []byte) (Filter, error) {
	if err := CheckShape(bloom.ErrDamaged, int64(s.Bits), int64(s.Hashes)); err != nil {
		return Filter{}, err
	}
	switch want, have := 8*WordsFor(length), uint64(len(body)); {
	case have < want:
		return Filter{}, fmt.Errorf("%w: it is cut short: its header calls for %d bytes, and %d follow", bloom.ErrDamaged, want, have)
	case have > want:
		return Filter{}, fmt.Errorf("%w: it has %d bytes after its end", bloom.ErrDamaged, have-want)
	case length%64 != 0 && binary.BigEndian.Uint64(body[have-8:])>>(length%64) != 0:
		return Filter{}, fmt.Errorf("%w: bits are set past its length of %d", bloom.ErrDamaged, length)
	}
	f, err := newOfLength(s, length)
	for i := range f.words {
		f.words[i] = binary.BigEndian.Uint64(body[8*i:])
	}
	return f, err
}

// Marshal returns header followed by the words, big-endian.
func (f *Filter) Marshal(header []byte) ([]byte, error) {
	if f.Bits == 0 {
		return nil, fmt.Errorf("%w: a zero Filter has no bits to store; make one with New or Parse", bloom.ErrConfig)
	}
	data, err := memory.Make[byte](int64(len(header))+f.SizeBytes(), memory.SmallPages)
	if err != nil {
		return nil, err
	}
	body := data[copy(data, header):]
	for i, word := range f.words {
		binary.BigEndian.PutUint64(body[8*i:], word)
	}
	return data, nil
}

// ParseJava is [Parse] for Guava and Spark, whose headers end with the number of
// words, in 32 signed bits. Array begins with that number, which sets s.Bits.
func ParseJava(s Shape, array []byte) (Filter, error) {
	words := int32(binary.BigEndian.Uint32(array))
	if words < 1 {
		return Filter{}, fmt.Errorf("%w: its header says %d words, and the least is 1", bloom.ErrDamaged, words)
	}
	s.Bits = 64 * uint64(words)
	return Parse(s, s.Bits, array[4:])
}

// MarshalJava returns header followed by what [ParseJava] reads.
func (f *Filter) MarshalJava(header []byte) ([]byte, error) {
	return f.Marshal(binary.BigEndian.AppendUint32(header, uint32(len(f.words))))
}
