package bloom

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/asm/internal/pipeline"
	"github.com/bloom/bloom/internal/layout"
)

// locator returns the emitter that finds a group's blocks and patterns. prepare
// turns a vector of patterns into the form that the kernel's probe reads.
func locator(p *pipeline.Pipeline, prepare func(emit.Vector) emit.Vector) pipeline.Locator {
	u := p.Unit
	mix, count := u.GroupMultiplier(layout.Multiplier), u.Splat(p.Count)
	// The count has 32 bits, so two products make the top of h * count.
	offsets := func(low, high emit.Vector) emit.Vector {
		index := u.Right(u.Add(u.Mul32(high, count), u.Right(u.Mul32(low, count), 32)), 32)
		return u.Left(index, bits.TrailingZeros(layout.BlockBytes))
	}
	if u != emit.AVX2 {
		return func(hashes emit.Group, into pipeline.Slot, _ func()) {
			h := mix(hashes).Lanes()[0]
			high := u.Right(h, 32)
			u.Store(offsets(h, high), into.Offsets)
			u.Store(prepare(mix(u.Group(func(int) emit.Vector { return u.Xor(h, high) })).Lanes()[0]), into.Patterns)
		}
	}
	for key, at := range emit.HalfAt {
		p.OffsetAt[key] = at/2 + at%2*u.Lanes
	}
	return func(hashes emit.Group, into pipeline.Slot, pause func()) {
		h := mix(hashes)
		pause()
		patterns := mix(h.XorShift(32))
		u.Store(offsets(h.Low, h.High), into.Offsets)
		u.Store(offsets(u.SwapHalves(h.Low), u.SwapHalves(h.High)), into.Offsets.Offset(32))
		pause()
		u.Store(prepare(patterns.Low), into.Patterns)
		u.Store(prepare(patterns.High), into.Patterns.Offset(32))
	}
}

func asTheyAre(patterns emit.Vector) emit.Vector { return patterns }

// positions returns a key's prepared pattern as the vectors of a block, with
// byte i in word i.
func positions(u emit.Unit, s pipeline.Slot, key int) (vectors []emit.Vector) {
	parts := []Mem{s.Patterns.Offset(8 * key)}
	if u == emit.AVX2 {
		parts = []Mem{s.Patterns.Offset(4 * emit.HalfAt[key]), s.Patterns.Offset(32 + 4*emit.HalfAt[key])}
	}
	for _, part := range parts {
		v := u.New()
		VPMOVZXBQ(part, v)
		vectors = append(vectors, v)
	}
	return vectors
}

// spreadBytes returns the shuffles that put byte i of a repeated pattern in word i.
func spreadBytes() Mem {
	return emit.ByteTable("spreadBytes", layout.BlockBytes, func(i int) int {
		if i%8 != 0 {
			return 0x80 // picks zero
		}
		return i / 8
	})
}

// spread is positions for one pattern in a register.
func spread(pattern reg.Register) []emit.Vector {
	u, repeated := emit.AVX2, emit.AVX2.Splat(pattern)
	return []emit.Vector{u.ShuffleBytes(repeated, spreadBytes()), u.ShuffleBytes(repeated, spreadBytes().Offset(32))}
}
