package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

const everyByte = 0x0101010101010101

func query(u emit.Unit, s source) {
	if p := newPipeline("query", cacheLines, s, u, true); u == emit.AVX512 {
		queryByMultishift(p)
	} else {
		queryByShift(p)
	}
	emit.Leave()
}

// toShifts returns an emitter that turns each byte of a pattern into the shift
// that moves its bit to the top of the word.
func toShifts() func(emit.Vector) emit.Vector {
	sixBits := emit.AVX2.Const(63 * everyByte)
	return func(patterns emit.Vector) emit.Vector { return emit.AVX2.AndNot(sixBits, patterns) }
}

// queryByShift moves each tested bit to the top of its word.
func queryByShift(p *pipeline) {
	spread := newSpreader(true)
	p.answer(toShifts(), func(g group) reg.GPVirtual {
		misses := emit.Counter()
		for key := layout.GroupKeys - 1; key >= 0; key-- {
			CMPL(testedBits(g.block(key), spread(p.u.Splat(g.pattern(key)))), U8(0b1111))
			ADCL(misses.As32(), misses.As32())
		}
		XORL(U32(0xff), misses.As32())
		return misses
	})
}

// testedBits returns four bits that are all set if the block has the key.
func testedBits(block Mem, shifts []emit.Vector) reg.Register {
	u, tops := emit.AVX2, GP32()
	VMOVMSKPD(u.And(u.LeftBy(u.Load(block), shifts[0]), u.LeftBy(u.Load(block.Offset(32)), shifts[1])), tops)
	return tops
}

// queryByMultishift takes one instruction a key. With the group's patterns
// transposed, byte j of word i names key j's bit in word i of its block, and a
// multishift that writes only byte j of each word collects those bits.
func queryByMultishift(p *pipeline) {
	u := p.u
	lowBits := u.Const(everyByte)
	transpose := u.Load(emit.ByteTable("transpose", 64, func(i int) int { return i%8*8 + i/8 }))
	// Two chains of merges, one for each half of the words, wait less than one would.
	const chain = layout.GroupKeys / 2
	byteOfHalf, upperHalves := [chain]reg.Register{1: reg.K1, reg.K2, reg.K3}, reg.K4
	for i := 1; i < chain; i++ {
		KMOVQ(emit.Word(0x1111111111111111<<i), byteOfHalf[i])
	}
	KMOVW(emit.Word(0xaaaa), upperHalves)
	prepare := func(patterns emit.Vector) emit.Vector {
		VPERMB(patterns, transpose, patterns)
		return patterns
	}
	p.answer(prepare, func(g group) reg.GPVirtual {
		positions := u.Load(g.pattern(0))
		collect := func(first int) emit.Vector {
			tested := u.New()
			VPMULTISHIFTQB(g.block(first), positions, tested)
			for i := 1; i < chain; i++ {
				VPMULTISHIFTQB(g.block(first+i), positions, byteOfHalf[i], tested)
			}
			return tested
		}
		tested := collect(0)
		VMOVDQA32(collect(chain), upperHalves, tested)
		hits := GP64()
		VPTESTMB(lowBits, tested, reg.K0)
		KMOVQ(reg.K0, hits)
		for words := layout.BlockWords / 2; words > 0; words /= 2 {
			upper := emit.Value(hits)
			SHRQ(U8(8*words), upper)
			ANDQ(upper, hits)
		}
		return hits
	})
}
