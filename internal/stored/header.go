// Package stored is the envelope of every kind of stored filter, which
// docs/format.md describes: a header with the magic, the version, the kind and
// two checksums, then a body. What the header's fields and the body mean is the
// kind's business.
package stored

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/bloom/bloom/internal/errs"
	"github.com/bloom/bloom/internal/layout"
)

const (
	magic   = "\x89BLOOM\r\n"
	version = 1

	atVersion        = 8
	atKind           = 10
	atShort          = 12
	atLongs          = 16
	atBodyChecksum   = 48
	atHeaderChecksum = 56

	// HeaderBytes come before the body.
	HeaderBytes = layout.HeaderBytes
)

// A Kind is a kind of filter, by its number in the header.
type Kind uint16

// The kinds.
const (
	Blocked Kind = 1
	Growing Kind = 2
	Window  Kind = 3
	Ribbon  Kind = 5
	Cuckoo  Kind = 4
)

// kinds says what each kind is, and what opens it.
var kinds = map[Kind]struct{ name, opener string }{
	Blocked: {"a Bloom filter", "bloom.Load"},
	Growing: {"a growing filter", "bloom.LoadGrowing"},
	Window:  {"a window of generations", "bloom.LoadWindow"},
	Ribbon:  {"a ribbon filter", "ribbon.Load"},
	Cuckoo:  {"a cuckoo filter", "cuckoo.Load"},
}

// A Header is the start of a stored filter.
type Header struct {
	Kind Kind
	// The kind's own fields: bytes 12 to 15, then four from byte 16.
	Short uint32
	Longs [4]uint64
	// Checksum is that of the body. Writing sets it.
	Checksum uint64
}

// Encode returns the header's bytes.
func (h Header) Encode() []byte {
	le := binary.LittleEndian
	b := append(make([]byte, 0, HeaderBytes), magic...)
	b = le.AppendUint16(le.AppendUint16(b, version), uint16(h.Kind))
	b = le.AppendUint32(b, h.Short)
	for _, long := range h.Longs {
		b = le.AppendUint64(b, long)
	}
	b = le.AppendUint64(b, h.Checksum)
	return le.AppendUint64(b, xxh3.Hash(b))
}

// Decode reads the header that data begins with, which must be of that kind. The
// checksum comes before the version, so that damage is never taken for a newer
// release's work.
func (h *Header) Decode(data []byte, kind Kind) error {
	if len(data) < HeaderBytes || string(data[:len(magic)]) != magic || !headerIntact(data) {
		return headerError(data)
	}
	le := binary.LittleEndian
	h.Kind = Kind(le.Uint16(data[atKind:]))
	if has := le.Uint16(data[atVersion:]); has != version || h.Kind != kind {
		return kindError(has, h.Kind, kind)
	}
	h.Short, h.Checksum = Short(data), le.Uint64(data[atBodyChecksum:])
	h.Longs = [...]uint64{Long(data, 0), Long(data, 1), Long(data, 2), Long(data, 3)}
	return nil
}

// Replaceable reports whether a filter may be written over the file that begins with
// start: one that is empty, or a filter, even one that is damaged or newer.
func Replaceable(start []byte) bool {
	return len(start) == 0 || !errors.Is(new(Header).Decode(start, Blocked), errs.ErrNotFilter)
}

// Short returns that field of a header that Decode has accepted.
func Short(header []byte) uint32 { return binary.LittleEndian.Uint32(header[atShort:]) }

// Long returns one of those fields of a header that Decode has accepted.
func Long(header []byte, i int) uint64 { return binary.LittleEndian.Uint64(header[atLongs+8*i:]) }

func headerIntact(data []byte) bool {
	return xxh3.Hash(data[:atHeaderChecksum]) == binary.LittleEndian.Uint64(data[atHeaderChecksum:])
}

// headerError says why data does not begin with an intact header.
func headerError(data []byte) error {
	if len(data) == 0 {
		return fmt.Errorf("%w: it is empty (%w)", errs.ErrNotFilter, io.EOF)
	}
	if start := data[:min(len(data), len(magic))]; string(start) != magic[:len(start)] {
		if len(data) >= HeaderBytes && headerIntact(append([]byte(magic), data[len(magic):HeaderBytes]...)) {
			return fmt.Errorf("%w: its magic number has changed", errs.ErrDamaged)
		}
		return fmt.Errorf("%w: it begins with %q", errs.ErrNotFilter, string(start))
	}
	if len(data) < HeaderBytes {
		return fmt.Errorf("%w: it ends after %d bytes, inside its header (%w)", errs.ErrDamaged, len(data), io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("%w: the header does not match its checksum", errs.ErrDamaged)
}

func kindError(hasVersion uint16, has, want Kind) error {
	if _, known := kinds[has]; known && hasVersion == version {
		return OtherKind{has, want}
	}
	return fmt.Errorf("%w: it has version %d and kind %d, and this release reads version %d and kinds 1 to %d",
		errs.ErrVersion, hasVersion, has, version, len(kinds))
}

// OtherKind is the error of a reader that is given a kind which another opens.
// It matches ErrVersion, as it does in releases that do not know the kind.
type OtherKind struct{ Has, Want Kind }

func (e OtherKind) Error() string {
	return fmt.Sprintf("bloom: another kind of filter: it is %s (kind %d), not %s; open it with %s",
		kinds[e.Has].name, e.Has, kinds[e.Want].name, kinds[e.Has].opener)
}

func (OtherKind) Unwrap() error { return errs.ErrVersion }

// CheckLength compares the bytes that follow a header with the size of its body.
func CheckLength(have, want int64) error {
	switch {
	case have < want:
		return fmt.Errorf("%w: it ends after %d of its %d bytes (%w)",
			errs.ErrDamaged, HeaderBytes+have, HeaderBytes+want, io.ErrUnexpectedEOF)
	case have > want:
		return fmt.Errorf("%w: more data follows its %d bytes", errs.ErrDamaged, HeaderBytes+want)
	}
	return nil
}

// Verify reads a whole body, and returns ErrDamaged unless it has that checksum.
func Verify(body []byte, checksum uint64) error { return compareChecksums(checksumOf(body), checksum) }

func checksumOf(body ...[]byte) uint64 {
	var hasher xxh3.Hasher
	for _, part := range body {
		for stretch := range slices.Chunk(part, layout.StretchBytes) {
			_, _ = hasher.Write(stretch) // A hash.Hash never fails.
		}
	}
	return hasher.Sum64()
}

func compareChecksums(got, want uint64) error {
	if got != want {
		return fmt.Errorf("%w: what follows the header does not match its checksum", errs.ErrDamaged)
	}
	return nil
}
