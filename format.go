package bloom

import (
	"fmt"
	"math"

	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/memory"
	"github.com/bloom/bloom/internal/stored"
)

// The header's fields for kind 1, which docs/format.md describes. The short one
// is the rounds, and the body is the blocks.
const (
	fieldBlocks = iota
	fieldSeed
	fieldCapacity
	fieldRate
)

func headerOf(p Plan, seed uint64) stored.Header {
	return stored.Header{Kind: stored.Blocked, Short: uint32(p.Rounds), Longs: [...]uint64{
		fieldBlocks: p.shape().Blocks, fieldSeed: seed, fieldCapacity: uint64(p.Capacity), fieldRate: math.Float64bits(p.Rate),
	}}
}

// planIn returns the plan in a header, which bodySize checks.
func planIn(h stored.Header) Plan {
	return Plan{
		Capacity: int64(h.Longs[fieldCapacity]), Rate: math.Float64frombits(h.Longs[fieldRate]),
		Bytes: int64(h.Longs[fieldBlocks]) * layout.BlockBytes, Rounds: int(h.Short),
	}
}

// bodySize checks the fields of a header, and returns the size of its blocks.
func bodySize(h stored.Header) (int64, error) {
	p, blocks := planIn(h), h.Longs[fieldBlocks]
	if blocks > layout.MaxBlocks || p.check() != nil {
		return 0, fmt.Errorf("%w: no filter has %d blocks, %d rounds, capacity %d and rate %v",
			ErrDamaged, blocks, h.Short, p.Capacity, p.Rate)
	}
	return p.Bytes, nil
}

// readTable reads the body of kind 1.
func readTable(r *stored.Reader, pages memory.Pages) (table, error) {
	size, err := bodySize(r.Header)
	if err != nil {
		return table{}, err
	}
	blocks, err := stored.Read[block](r, size/layout.BlockBytes, pages)
	return tableOf(planIn(r.Header), r.Header.Longs[fieldSeed], pages, blocks), err
}

// checkStorable refuses a zero value, which has no stored form.
func (t *table) checkStorable(typeName string) error {
	if !t.beginRead() {
		return fmt.Errorf("%w: the zero %s cannot be stored", ErrConfig, typeName)
	}
	return nil
}
