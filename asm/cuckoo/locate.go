package cuckoo

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

// halves is a 64-bit number in each lane, as the low 32 bits of two vectors. What
// is above them does not matter to a multiplication, so nothing joins or masks them.
type halves struct{ low, high emit.Vector }

// locator returns an emitter that stores the places of a group of hashes, as
// docs/format.md defines them.
func locator(u emit.Unit, count, lows emit.Vector) func(hashes Mem, g group) {
	factor := halves{u.Const(layout.Multiplier), u.Const(layout.Multiplier >> 32)}
	one, largest, upperLows := u.Const(1), slotsField(u, "largest"), u.Right(lows, 32)

	mixLow := func(low emit.Vector) halves {
		product := u.Mul32(low, factor.low)
		return halves{product, u.Add(u.Right(product, 32), u.Mul32(low, factor.high))}
	}
	mix := func(h halves) halves {
		product := mixLow(h.low)
		return halves{product.low, u.Add(product.high, u.Mul32(h.high, factor.low))}
	}
	// pick returns a number below limit, from the top of h mixed again.
	pick := func(h halves, limit emit.Vector) emit.Vector {
		return u.Right(u.Mul32(mix(halves{u.Xor(h.low, h.high), h.high}).high, limit), 32)
	}

	return func(hashes Mem, g group) {
		for at := 0; at < 8*layout.GroupKeys; at += 8 * u.Lanes {
			Comment("Find the first bucket and the fingerprint.")
			hash := u.Load(hashes.Offset(at))
			h := mix(halves{hash, u.SwapHalves(hash)})
			first := u.Right(u.Add(u.Mul32(h.high, count), u.Right(u.Mul32(h.low, count), 32)), 32)
			u.Store(first, g.first.Offset(at))
			fingerprint := u.Add(pick(h, largest), one)
			u.Store(u.Add(u.Mul32(fingerprint, lows), u.Left(u.Mul32(fingerprint, upperLows), 32)), g.wanted.Offset(at))

			Comment("Find the second bucket. A difference below 0 has a high half of ones.")
			difference := subtract(u, u.Or(pick(mixLow(fingerprint), count), one), first)
			u.Store(u.Add(difference, u.And(u.Right(difference, 32), count)), g.second.Offset(at))
		}
	}
}

// subtract returns a - b.
func subtract(u emit.Unit, a, b emit.Vector) emit.Vector {
	difference := u.New()
	VPSUBQ(b, a, difference)
	return difference
}
