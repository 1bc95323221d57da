package bloom

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/asm/internal/pipeline"
	"github.com/bloom/bloom/asm/internal/xxh3"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/secret"
)

// The kernels for a burst: a few keys, one round, and bools for answers. They hash
// and locate with scalar instructions, whose chain is half as long as a vector's,
// and they have nothing to set up. All tiers run these.

// A burstSource loads its parameters. It returns the number of keys, and an emitter
// of the hash of key i, which is called for each in order and may clobber RDX.
type burstSource struct {
	name, params string
	open         func(table Mem) (keys Mem, hash func(i reg.Register) reg.Register)
}

var burstSources = []burstSource{
	{"Hashes", "keys []uint64", func(Mem) (Mem, func(reg.Register) reg.Register) {
		keys := emit.Base("keys")
		return emit.Length("keys"), func(i reg.Register) reg.Register { return emit.Value(pipeline.WordAt(keys, i, 0)) }
	}},
	{"Ints", "keys []uint64", func(table Mem) (Mem, func(reg.Register) reg.Register) {
		keys, scramble := emit.Base("keys"), emit.Value(U64(secret.Scramble))
		return emit.Length("keys"), func(i reg.Register) reg.Register { return hashInt(table, pipeline.WordAt(keys, i, 0), scramble) }
	}},
	{"Short", "first *byte, keys, width, stride int", func(table Mem) (Mem, func(reg.Register) reg.Register) {
		key, width := emit.Value(emit.Argument("first")), emit.Value(emit.Argument("width"))
		hash := xxh3.ShortScalar(table.Offset(layout.TableSeed))
		return emit.Argument("keys"), func(reg.Register) reg.Register {
			defer ADDQ(emit.Argument("stride"), key)
			return hash(key, width)
		}
	}},
}

func burst(verb string, s burstSource) {
	results := ", out *bool) (hits int)"
	if verb == "add" {
		results = ")"
	}
	TEXT(verb+"Burst"+s.name+"AVX2", 0, "func(t *struct{}, "+s.params+results)
	table, mix := Mem{Base: Load(Param("t"), GP64())}, emit.Value(U64(layout.Multiplier))
	keys, hash := s.open(table)
	each := func(label string, body func(i reg.Register)) {
		i := emit.Counter()
		Label(label)
		body(i)
		INCQ(i)
		CMPQ(i, keys)
		JLT(LabelRef(label))
	}
	blocks, patterns := AllocLocal(8*layout.BurstKeys), AllocLocal(8*layout.BurstKeys)
	each("locate", func(i reg.Register) {
		block, pattern := locateOne(table, hash(i), mix)
		PREFETCHT0(block)
		MOVQ(block.Base, blocks.Idx(i, 8))
		prepareOne(verb, pattern)
		MOVQ(pattern, patterns.Idx(i, 8))
	})
	located := func(i reg.Register) (block Mem, positions []emit.Vector) {
		return Mem{Base: emit.Value(blocks.Idx(i, 8))}, widened(emit.AVX2, patterns.Idx(i, 8), patterns.Idx(i, 8).Offset(4))
	}
	// answer takes a probe that leaves the flags at equal for a hit.
	answer := func(probe func(block Mem, positions []emit.Vector)) {
		out, hits := Load(Param("out"), GP64()), emit.Counter()
		each("probe", func(i reg.Register) {
			hit := emit.Counter()
			probe(located(i))
			SETEQ(hit.As8())
			MOVB(hit.As8(), Mem{Base: out, Index: i, Scale: 1})
			ADDQ(hit, hits)
		})
		Store(hits, Return("hits"))
	}
	switch verb {
	case "query":
		answer(func(block Mem, positions []emit.Vector) { CMPL(testedBits(block, positions), U8(0b1111)) })
	case "testAndAdd":
		a := newAdder(emit.AVX2)
		answer(func(block Mem, positions []emit.Vector) { a.testAndSet(block, a.masks(positions)) })
	default:
		a := newAdder(emit.AVX2)
		each("probe", func(i reg.Register) {
			block, positions := located(i)
			a.set(block, a.masks(positions))
		})
	}
	emit.Leave()
}
