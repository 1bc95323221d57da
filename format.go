package bloom

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/bloom/bloom/internal/layout"
)

// The stored format, which docs/format.md describes: a header, then the blocks.
const (
	magic         = "\x89BLOOM\r\n"
	formatVersion = 1
	kindBlocked   = 1

	atVersion        = 8
	atKind           = 10
	atRounds         = 12
	atBlocks         = 16
	atSeed           = 24
	atCapacity       = 32
	atRate           = 40
	atBlocksChecksum = 48
	atHeaderChecksum = 56
	headerBytes      = layout.HeaderBytes
)

type header struct {
	plan     Plan
	seed     uint64
	checksum uint64 // of the blocks
}

func (h *header) encode() []byte {
	le := binary.LittleEndian
	b := make([]byte, headerBytes)
	copy(b, magic)
	le.PutUint16(b[atVersion:], formatVersion)
	le.PutUint16(b[atKind:], kindBlocked)
	le.PutUint32(b[atRounds:], uint32(h.plan.Rounds))
	le.PutUint64(b[atBlocks:], h.plan.shape().Blocks)
	le.PutUint64(b[atSeed:], h.seed)
	le.PutUint64(b[atCapacity:], uint64(h.plan.Capacity))
	le.PutUint64(b[atRate:], math.Float64bits(h.plan.Rate))
	le.PutUint64(b[atBlocksChecksum:], h.checksum)
	le.PutUint64(b[atHeaderChecksum:], xxh3.Hash(b[:atHeaderChecksum]))
	return b
}

// decode reads the header that data begins with. The checksum comes before the
// version, so that damage is never taken for a newer release's work.
func (h *header) decode(data []byte) error {
	if len(data) < headerBytes || string(data[:len(magic)]) != magic || !headerIntact(data) {
		return headerError(data)
	}
	le := binary.LittleEndian
	if version, kind := le.Uint16(data[atVersion:]), le.Uint16(data[atKind:]); version != formatVersion || kind != kindBlocked {
		return fmt.Errorf("%w: it has version %d and kind %d, and this release reads version %d and kind %d",
			ErrVersion, version, kind, formatVersion, kindBlocked)
	}
	blocks, rounds := le.Uint64(data[atBlocks:]), le.Uint32(data[atRounds:])
	h.plan.Capacity = int64(le.Uint64(data[atCapacity:]))
	h.plan.Rate = math.Float64frombits(le.Uint64(data[atRate:]))
	h.plan.Bytes = int64(blocks) * layout.BlockBytes
	h.plan.Rounds = int(rounds)
	if blocks > layout.MaxBlocks || h.plan.check() != nil {
		return fmt.Errorf("%w: no filter has %d blocks, %d rounds, capacity %d and rate %v",
			ErrDamaged, blocks, rounds, h.plan.Capacity, h.plan.Rate)
	}
	h.seed = le.Uint64(data[atSeed:])
	h.checksum = le.Uint64(data[atBlocksChecksum:])
	return nil
}

func headerIntact(data []byte) bool {
	return xxh3.Hash(data[:atHeaderChecksum]) == binary.LittleEndian.Uint64(data[atHeaderChecksum:])
}

// headerError says why data does not begin with an intact header.
func headerError(data []byte) error {
	if len(data) == 0 {
		return fmt.Errorf("%w: it is empty (%w)", ErrNotFilter, io.EOF)
	}
	if start := data[:min(len(data), len(magic))]; string(start) != magic[:len(start)] {
		if len(data) >= headerBytes && headerIntact(append([]byte(magic), data[len(magic):headerBytes]...)) {
			return fmt.Errorf("%w: its magic number has changed", ErrDamaged)
		}
		return fmt.Errorf("%w: it begins with %q", ErrNotFilter, string(start))
	}
	if len(data) < headerBytes {
		return fmt.Errorf("%w: it ends after %d bytes, inside its header (%w)", ErrDamaged, len(data), io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("%w: the header does not match its checksum", ErrDamaged)
}

// checkLength compares the header with the number of bytes that follow it.
func (h *header) checkLength(length int64) error {
	switch {
	case length < h.plan.Bytes:
		return fmt.Errorf("%w: it ends after %d of its %d bytes (%w)",
			ErrDamaged, headerBytes+length, headerBytes+h.plan.Bytes, io.ErrUnexpectedEOF)
	case length > h.plan.Bytes:
		return fmt.Errorf("%w: more data follows its %d bytes", ErrDamaged, headerBytes+h.plan.Bytes)
	}
	return nil
}

func (t *table) checksum() uint64 {
	var hasher xxh3.Hasher
	for run := range slices.Chunk(t.bytes(), runBytes) {
		_, _ = hasher.Write(run) // A hash.Hash never fails.
	}
	return hasher.Sum64()
}

func (t *table) verify(checksum uint64) error {
	if t.beginRead() && t.checksum() != checksum {
		return fmt.Errorf("%w: the blocks do not match their checksum", ErrDamaged)
	}
	return nil
}
