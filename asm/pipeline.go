package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

// leadKeys is how far locating, and prefetching, run ahead of probing.
const leadKeys = 64

// nearBlocks is a variable of each package: the size up to which prefetching only costs.
var nearBlocks = NewDataAddr(Symbol{Name: "·nearBlocks"}, 0)

// A scheme is a layout of bits. locator loads its constants.
type scheme struct {
	blockBytes int
	locator    func(u emit.Unit, blocks emit.Vector) locator
}

// A locator emits the numbers of the blocks of some hashes, and their patterns.
type locator func(hashes emit.Vector) (index, pattern emit.Vector)

// cacheLines is the layout of package bloom.
var cacheLines = scheme{layout.BlockBytes, func(u emit.Unit, count emit.Vector) locator {
	mix := u.Multiplier(layout.Multiplier)
	return func(hashes emit.Vector) (index, pattern emit.Vector) {
		h := mix(hashes)
		high := u.Right(h, 32)
		// The count has 32 bits, so two products make the top of h * count.
		return u.Right(u.Add(u.Mul32(high, count), u.Right(u.Mul32(h, count), 32)), 32), mix(u.Xor(h, high))
	}
}}

// A pipeline is the loop of every batch kernel. It locates a group of keys into
// a ring in the frame, and probes the group that it located leadKeys earlier.
//
// The last group ends with the last key, so it may overlap the one before.
// Probing a key twice changes nothing, and no load is ever partial.
type pipeline struct {
	scheme scheme
	u      emit.Unit
	blocks reg.Register
	count  Mem // of the blocks
	hashes hashesAt
	keys   reg.Register
	ring   reg.Register
}

// A group is the place of eight located keys in the ring.
type group struct {
	blocks reg.Register
	slot   Mem
}

func (g group) offset(key int) Mem  { return g.slot.Offset(8 * key) }
func (g group) pattern(key int) Mem { return g.slot.Offset(8 * (leadKeys + key)) }

func (g group) block(key int) Mem {
	return Mem{Base: g.blocks, Index: emit.Value(g.offset(key)), Scale: 1}
}

// newPipeline begins the kernel for a verb. One that answers has a bitset to fill.
func newPipeline(verb string, sc scheme, s source, u emit.Unit, answers bool) *pipeline {
	results := ")"
	if answers {
		results = ", found *[128]byte) (hits int)"
	}
	TEXT(verb+s.name+u.Name, 0, fmt.Sprintf("func(blocks [][%d]byte, %s%s", sc.blockBytes, s.params, results))
	p := &pipeline{scheme: sc, u: u, count: emit.Length("blocks")}
	p.keys, p.hashes = s.open(u)
	p.blocks, p.ring = emit.Base("blocks"), emit.AlignedLocal(2*8*leadKeys)
	return p
}

func asTheyAre(patterns emit.Vector) emit.Vector { return patterns }

// run emits the loop. prepare turns patterns into the form that probe reads.
func (p *pipeline) run(prepare func(emit.Vector) emit.Vector, probe func(group)) {
	locate, prefetch := p.groupLocator(prepare), p.prefetcher()
	located, probed := emit.Counter(), emit.Counter()

	Label("fill")
	g := p.groupAt(located)
	locate(g, located)
	prefetch(g, "filled")
	ADDQ(U8(layout.GroupKeys), located)
	CMPQ(located, U8(leadKeys))
	JEQ(LabelRef("probe"))
	CMPQ(located, p.keys)
	JLT(LabelRef("fill"))

	// AVX2 is slow to locate, and prefetches that wait for it hold up the probes.
	// So it prefetches the group that it located a step earlier.
	prefetchLate := p.u == emit.AVX2
	Label("probe")
	g = p.groupAt(probed)
	probe(g)
	if prefetchLate {
		newest := emit.Address(Mem{Base: probed, Disp: leadKeys - layout.GroupKeys})
		CMPQ(newest, p.keys)
		JGE(LabelRef("next"))
		prefetch(p.groupAt(newest), "prefetched")
	}
	CMPQ(located, p.keys)
	JGE(LabelRef("next"))
	locate(g, located)
	if !prefetchLate {
		prefetch(g, "refilled")
	}
	ADDQ(U8(layout.GroupKeys), located)
	Label("next")
	ADDQ(U8(layout.GroupKeys), probed)
	CMPQ(probed, p.keys)
	JLT(LabelRef("probe"))
}

func (p *pipeline) groupAt(first reg.Register) group {
	index := emit.Value(first)
	ANDL(U8(leadKeys-1), index.As32())
	return group{p.blocks, Mem{Base: emit.Address(Mem{Base: p.ring, Index: index, Scale: 8})}}
}

// groupLocator returns an emitter that locates the group at next into g.
func (p *pipeline) groupLocator(prepare func(emit.Vector) emit.Vector) func(g group, next reg.Register) {
	u := p.u
	locate := p.scheme.locator(u, u.Splat(p.count))
	return func(g group, next reg.Register) {
		Comment("Locate a group.")
		first := emit.Address(Mem{Base: p.keys, Disp: -layout.GroupKeys})
		CMPQ(next, first)
		CMOVQLT(next, first)
		for key := 0; key < layout.GroupKeys; key += u.Lanes {
			index, pattern := locate(p.hashes(first, key))
			u.Store(u.Left(index, bits.TrailingZeros(uint(p.scheme.blockBytes))), g.offset(key))
			u.Store(prepare(pattern), g.pattern(key))
		}
	}
}

// prefetcher returns an emitter that prefetches a located group, unless the
// filter is near. It ends with the label done.
func (p *pipeline) prefetcher() func(g group, done string) {
	excess := emit.Value(p.count)
	SUBQ(nearBlocks, excess)
	return func(g group, done string) {
		TESTQ(excess, excess)
		JLE(LabelRef(done))
		for key := range layout.GroupKeys {
			PREFETCHT0(g.block(key))
		}
		Label(done)
	}
}

// answer is run for a kernel that reports hits. probe returns a register with a
// bit for each key of the group, and nothing above them.
func (p *pipeline) answer(prepare func(emit.Vector) emit.Vector, probe func(group) reg.GPVirtual) {
	found, hits := Load(Param("found"), GP64()), emit.Counter()
	var last reg.GPVirtual
	countLast := func() reg.GPVirtual {
		n := emit.Value(last)
		POPCNTQ(n, n)
		return n
	}
	p.run(prepare, func(g group) {
		Comment("Probe a group.")
		last = probe(g)
		MOVB(last.As8(), Mem{Base: found})
		INCQ(found)
		ADDQ(countLast(), hits)
	})

	Comment("Drop the keys that the last group repeated.")
	SUBQ(countLast(), hits)
	NEGQ(p.keys)
	ANDQ(U8(layout.GroupKeys-1), p.keys)
	SHRXQ(p.keys, last, last)
	MOVB(last.As8(), Mem{Base: found, Disp: -1})
	ADDQ(countLast(), hits)
	Store(hits, Return("hits"))
}

// newSpreader returns an AVX2 emitter that turns a pattern, repeated in every
// lane, into the two vectors of a block with byte i of the pattern in word i.
// Its constants are worth registers only if they are reused.
func newSpreader(reused bool) func(pattern emit.Vector) []emit.Vector {
	u := emit.AVX2
	table := emit.ByteTable("spreadBytes", layout.BlockBytes, func(i int) int {
		if i%8 != 0 {
			return 0x80 // picks zero
		}
		return i / 8
	})
	var low, high Op = table, table.Offset(32)
	if reused {
		low, high = u.Load(table), u.Load(table.Offset(32))
	}
	return func(pattern emit.Vector) []emit.Vector {
		return []emit.Vector{u.ShuffleBytes(pattern, low), u.ShuffleBytes(pattern, high)}
	}
}
