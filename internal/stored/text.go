package stored

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/bloom/bloom/internal/errs"
)

// MarshalText returns the stored form of filter in standard base64.
func MarshalText(filter encoding.BinaryMarshaler) ([]byte, error) {
	data, err := filter.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

// UnmarshalText decodes what MarshalText returns into filter.
func UnmarshalText(filter encoding.BinaryUnmarshaler, text []byte) error {
	data, err := base64.StdEncoding.Strict().AppendDecode(nil, text)
	switch {
	case err == nil:
		return filter.UnmarshalBinary(data)
	case bytes.HasPrefix(data, []byte(magic)):
		return fmt.Errorf("%w: %w", errs.ErrDamaged, err)
	default:
		return fmt.Errorf("%w: %w", errs.ErrNotFilter, err)
	}
}

// Borrowed is embedded, under an unexported alias, by a filter that does not own
// its bytes. Without its methods JSON would write {} for it, and read that back
// as a filter with no keys.
type Borrowed struct{}

var errBorrowed = fmt.Errorf("%w: a View or a Mapped does not own its bytes: encode those, or hold a Filter", errors.ErrUnsupported)

// MarshalText always fails: the bytes are not this filter's own.
func (Borrowed) MarshalText() ([]byte, error) { return nil, errBorrowed }

// UnmarshalText always fails: this filter has no memory of its own to decode into.
func (*Borrowed) UnmarshalText([]byte) error { return errBorrowed }
