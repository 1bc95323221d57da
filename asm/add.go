package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

// An adder sets the bits of keys, one key after another, so that keys which
// share a block keep each other's bits.
type adder struct {
	u       emit.Unit
	prepare func(patterns emit.Vector) emit.Vector
	// masks returns the bits that a prepared pattern names, as the vectors of a block.
	masks func(pattern Op) []emit.Vector
}

func newAdder(u emit.Unit) adder {
	one := u.Const(1)
	if u == emit.AVX512 {
		// A rotation reads only the six bits that it needs.
		return adder{u, asTheyAre, func(pattern Op) []emit.Vector {
			mask := u.New()
			VPMOVZXBQ(pattern, mask)
			VPROLVQ(mask, one, mask)
			return []emit.Vector{mask}
		}}
	}
	sixBits, spread := u.Const(63*everyByte), newSpreader(true)
	return adder{u, func(patterns emit.Vector) emit.Vector { return u.And(patterns, sixBits) }, func(pattern Op) []emit.Vector {
		positions := spread(u.Splat(pattern))
		return []emit.Vector{u.LeftBy(one, positions[0]), u.LeftBy(one, positions[1])}
	}}
}

func (a adder) set(block Mem, masks []emit.Vector) {
	for i, mask := range masks {
		part := block.Offset(8 * a.u.Lanes * i)
		a.u.Store(a.u.Or(mask, part), part)
	}
}

// testAndSet is set, and leaves the flags at equal if no bit was new.
func (a adder) testAndSet(block Mem, masks []emit.Vector) {
	u := a.u
	var fresh []emit.Vector
	for i, mask := range masks {
		part := block.Offset(8 * u.Lanes * i)
		old := u.Load(part)
		u.Store(u.Or(mask, old), part)
		fresh = append(fresh, u.AndNot(mask, old))
	}
	if u == emit.AVX512 {
		VPTESTMQ(fresh[0], fresh[0], reg.K1)
		KORTESTB(reg.K1, reg.K1)
	} else {
		either := u.Or(fresh[0], fresh[1])
		VPTEST(either, either)
	}
}

func add(u emit.Unit, s source) {
	p, a := newPipeline("add", cacheLines, s, u, false), newAdder(u)
	p.run(a.prepare, func(g group) {
		Comment("Add a group.")
		for key := range layout.GroupKeys {
			a.set(g.block(key), a.masks(g.pattern(key)))
		}
	})
	emit.Leave()
}

func testAndAdd(u emit.Unit, s source) {
	p, a := newPipeline("testAndAdd", cacheLines, s, u, true), newAdder(u)
	p.answer(a.prepare, func(g group) reg.GPVirtual {
		hits := emit.Counter()
		for key := range layout.GroupKeys {
			a.testAndSet(g.block(key), a.masks(g.pattern(key)))
			CMOVQEQ(emit.Address(Mem{Base: hits, Disp: 1 << key}), hits)
		}
		return hits
	})
	emit.Leave()
}
