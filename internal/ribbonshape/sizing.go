package ribbonshape

import (
	"fmt"
	"math"

	"github.com/bloom/bloom/internal/errs"
	"github.com/bloom/bloom/internal/layout"
)

// BitsFor returns the fewest bits of fingerprint whose rate is within that one.
func BitsFor(rate float64) (uint32, error) {
	if err := errs.CheckRequest(0, rate); err != nil {
		return 0, err
	}
	_, exponent := math.Frexp(rate) // exact, unlike a logarithm
	if bits := 1 - exponent; bits <= MaxBits {
		return uint32(bits), nil
	}
	return 0, fmt.Errorf("%w: rate %v is below 2^-%d (about 2.33e-10), the lowest that a ribbon filter has", errs.ErrConfig, rate, MaxBits)
}

// CheckKeys refuses a number of distinct keys that no filter can hold.
func CheckKeys(keys int64) error {
	if keys > MaxKeys {
		return fmt.Errorf("%w: a ribbon filter holds at most %d distinct keys, not %d", errs.ErrTooLarge, int64(MaxKeys), keys)
	}
	return errs.CheckCapacity(keys)
}

// A layer of this many keys gets fewer slots than keys, so that hardly a slot stays
// empty. A smaller one gets more, because another layer would cost more than they do.
const overloadedFrom = 1000

// SpareSlots is the most by which a layer's slots outnumber its keys.
const SpareSlots = minPanels * layout.RibbonWidth

// PanelsFor returns the size of the layer that is given 1 to MaxKeys keys.
func PanelsFor(keys int64) uint32 {
	slots := keys * 20 / 21
	if keys < overloadedFrom {
		slots = keys*21/20 + 8
	}
	return uint32(max((slots+layout.RibbonWidth-1)/layout.RibbonWidth, minPanels))
}

// Expected returns the likely shape of a filter of that many distinct keys. A
// real one's later layers depend on how many keys happen to be bumped.
func Expected(keys int64, rate float64) (Shape, error) {
	bits, err := BitsFor(rate)
	if err == nil {
		err = CheckKeys(keys)
	}
	if err != nil {
		return Shape{}, err
	}
	// The slots that stay empty in an overloaded layer, as measured: some at its
	// ends, and a share of the rest.
	const emptyAtEnds, slotsPerEmpty = 20, 2000
	s := Shape{Bits: bits, Keys: uint32(keys)}
	for i := 0; i < MaxLayers && keys > 0; i++ {
		s.Panels[i] = PanelsFor(keys)
		if slots := int64(s.Panels[i]) * layout.RibbonWidth; keys >= overloadedFrom {
			keys = max(keys-slots+slots/slotsPerEmpty+emptyAtEnds, 0)
		} else {
			keys = 0
		}
	}
	s.Listed = uint32(keys)
	return s, nil
}
