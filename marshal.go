package bloom

import (
	"bytes"
	"encoding/base64"
	"fmt"
)

// The marshalers take a Filter by value. Otherwise JSON would silently write {}
// for a Filter that is a field of a struct passed by value.

// MarshalBinary returns what [Filter.WriteTo] writes.
func (f Filter) MarshalBinary() ([]byte, error) { return f.AppendBinary(nil) }

// AppendBinary appends what [Filter.WriteTo] writes to b.
func (f Filter) AppendBinary(b []byte) ([]byte, error) {
	buffer := bytes.NewBuffer(b)
	buffer.Grow(headerBytes + len(f.bytes()))
	_, err := f.WriteTo(buffer)
	return buffer.Bytes(), err
}

// UnmarshalBinary replaces f with a copy of the stored filter that is all of
// data. It leaves f as it was on any error.
func (f *Filter) UnmarshalBinary(data []byte) error {
	s := source{reader: bytes.NewReader(data)}
	t, err := s.readWhole(f.options)
	if err == nil {
		f.table = t
	}
	return err
}

// MarshalText returns the stored form in standard base64.
func (f Filter) MarshalText() ([]byte, error) {
	data, err := f.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

// UnmarshalText is [Filter.UnmarshalBinary] for what [Filter.MarshalText] returns.
func (f *Filter) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.Strict().AppendDecode(nil, text)
	switch {
	case err == nil:
		return f.UnmarshalBinary(data)
	case bytes.HasPrefix(data, []byte(magic)):
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	default:
		return fmt.Errorf("%w: %w", ErrNotFilter, err)
	}
}
