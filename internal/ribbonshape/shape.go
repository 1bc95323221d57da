// Package ribbonshape sizes ribbon filters, and says what their header means.
// Package ribbon has the glossary, and docs/format.md the bytes.
package ribbonshape

import (
	"fmt"
	"math"

	"github.com/bloom/bloom/internal/errs"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/stored"
)

// The limits of the format.
const (
	MaxBits   = 32
	MaxKeys   = 1<<32 - 1
	MaxLayers = 4

	minPanels = 2 // No key starts in a layer's last panel.
	maxPanels = 1 << 32 / layout.RibbonWidth
)

// A Shape is all that the header says of a filter.
type Shape struct {
	Seed   uint64
	Bits   uint32            // of a fingerprint
	Keys   uint32            // distinct ones; no answer depends on it
	Listed uint32            // the keys that every layer bumped
	Panels [MaxLayers]uint32 // of each layer, and 0 past the last
}

// The header's long fields. All but the seed hold two halves, and the short field
// is the bits.
const (
	fieldCounts = iota
	fieldSeed
	fieldFirstLayers
	fieldLastLayers
)

// Header returns the header of a filter of this shape.
func (s *Shape) Header() stored.Header {
	join := func(low, high uint32) uint64 { return uint64(low) | uint64(high)<<32 }
	return stored.Header{Kind: stored.Ribbon, Short: s.Bits, Longs: [...]uint64{
		fieldCounts: join(s.Keys, s.Listed), fieldSeed: s.Seed,
		fieldFirstLayers: join(s.Panels[0], s.Panels[1]), fieldLastLayers: join(s.Panels[2], s.Panels[3]),
	}}
}

// In returns the shape in a header, which [BodySize] checks.
func In(h stored.Header) (s Shape) {
	split := func(field int) (low, high uint32) { return uint32(h.Longs[field]), uint32(h.Longs[field] >> 32) }
	s.Seed, s.Bits = h.Longs[fieldSeed], h.Short
	s.Keys, s.Listed = split(fieldCounts)
	s.Panels[0], s.Panels[1] = split(fieldFirstLayers)
	s.Panels[2], s.Panels[3] = split(fieldLastLayers)
	return s
}

// BodySize checks the fields of a header, and returns the size of its body.
func BodySize(h stored.Header) (int64, error) {
	s := In(h)
	valid := s.Bits >= 1 && s.Bits <= MaxBits && s.Listed <= s.Keys
	reached := s.Keys > 0 // whether keys can get this far
	for _, panels := range &s.Panels {
		valid = valid && (panels == 0 || reached && panels >= minPanels && panels <= maxPanels)
		reached = panels > 0
	}
	if !valid || s.Listed > 0 && !reached || s.Keys > 0 && s.Panels[0] == 0 {
		return 0, fmt.Errorf("%w: no ribbon filter has %d bits, %d keys, %d of them listed, and layers of %d panels",
			errs.ErrDamaged, s.Bits, s.Keys, s.Listed, s.Panels)
	}
	return s.Bytes(), nil
}

// Rate returns the share of absent keys that pass.
func (s *Shape) Rate() float64 { return math.Ldexp(1, -int(s.Bits)) }

// Layers returns how many layers there are.
func (s *Shape) Layers() (layers int) {
	for layers < MaxLayers && s.Panels[layers] > 0 {
		layers++
	}
	return layers
}

// Bytes returns the size of the body: the layers, the list and the padding.
func (s *Shape) Bytes() int64 {
	size := 8 * (int64(s.Listed) + int64(-s.Bits%layout.RibbonColumns))
	for _, panels := range &s.Panels {
		size += LayerBytes(panels, s.Bits)
	}
	return size
}

// PanelBytes returns the size of that many panels.
func PanelBytes(panels, bits uint32) int64 { return 8 * int64(panels) * int64(bits) }

// LayerBytes returns the size of a layer: its panels, and then its thresholds in
// whole words. There is a bucket of two bits for each whole pair of panels.
func LayerBytes(panels, bits uint32) int64 {
	return PanelBytes(panels, bits) + 8*((int64(panels&^1)+63)/64)
}
