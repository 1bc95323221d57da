// Package codec has the methods by which encoding/json and encoding/gob treat the
// filters of classic and compat. Without them JSON writes {} for a filter, and reads
// that back as one that has lost its keys. A filter either makes the round trip or
// fails when it is encoded.
//
// A zero value has nothing to lose, so it is encoded, as no bytes.
//
// MarshalText and GobEncode must take their filter by value, or they are passed
// over for a field of a struct that is passed by value.
package codec

import (
	"encoding"
	"encoding/base64"
	"fmt"
	"reflect"

	"github.com/bloom/bloom/internal/errs"
	"github.com/bloom/bloom/internal/memory"
)

func isZero(pointer any) bool { return reflect.ValueOf(pointer).Elem().IsZero() }

// MarshalText returns the binary form of the filter that f points to, in standard base64.
func MarshalText(f encoding.BinaryMarshaler) ([]byte, error) {
	if isZero(f) {
		return nil, nil
	}
	data, err := f.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

// UnmarshalText is [UnmarshalBinary] for what [MarshalText] returns.
func UnmarshalText[F any](f *F, text []byte, parse func([]byte) (*F, error)) error {
	if len(text) == 0 {
		*f = *new(F)
		return nil
	}
	data, err := memory.Make[byte](int64(base64.StdEncoding.DecodedLen(len(text))), memory.SmallPages)
	if err != nil {
		return err
	}
	n, err := base64.StdEncoding.Strict().Decode(data, text)
	if err != nil {
		return fmt.Errorf("%w: %w", errs.ErrDamaged, err)
	}
	return UnmarshalBinary(f, data[:n], parse)
}

// UnmarshalBinary replaces f with what parse makes of data. An error leaves f as it was.
func UnmarshalBinary[F any](f *F, data []byte, parse func([]byte) (*F, error)) error {
	parsed, err := parse(data)
	if err == nil {
		*f = *parsed
	}
	return err
}

// A Refusal says why a type cannot make the round trip, and what to do instead.
type Refusal string

// Encode returns an error unless f points to a zero value.
func (r Refusal) Encode(f any) ([]byte, error) {
	if isZero(f) {
		return nil, nil
	}
	return nil, fmt.Errorf("%w: a %v cannot be encoded: %s", errs.ErrConfig, reflect.TypeOf(f).Elem(), r)
}

// Decode zeroes what f points to if data is empty, and otherwise returns an error.
func (r Refusal) Decode(f any, data []byte) error {
	if len(data) == 0 {
		reflect.ValueOf(f).Elem().SetZero()
		return nil
	}
	return fmt.Errorf("%w: a %v cannot be decoded: %s", errs.ErrConfig, reflect.TypeOf(f).Elem(), r)
}
