package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/splitblock"
)

// The kernels of compat/parquet. A block is eight words of 32 bits, and a key's
// pattern is the low half of its XXH64.

var splitBlocks = scheme{splitblock.BlockBytes, func(u emit.Unit, count emit.Vector) locator {
	return func(h emit.Vector) (index, pattern emit.Vector) {
		return u.Right(u.Mul32(u.Right(h, 32), count), 32), h
	}
}}

func parquetKernels() {
	for _, u := range emit.Units {
		for _, s := range []source{
			givenHashes, {"32", "values []uint32", open32}, {"64", "values []uint64", open64}, {"128", "values [][16]byte", open128},
		} {
			parquetQuery(newPipeline("query", splitBlocks, s, u, true))
			parquetAdd(newPipeline("add", splitBlocks, s, u, false))
		}
	}
	hashByteArrays("Strings", "string", 2)
	hashByteArrays("Slices", "[]byte", 3)
}

// saltedPlaces returns an emitter of the places of the bits that patterns name,
// given one in every word of a block. salts is a register for one block or two.
func saltedPlaces(salts emit.Vector) func(patterns emit.Vector) emit.Vector {
	VMOVUPS(emit.ByteTable("salts", 64, func(i int) int { return int(splitblock.Salts[i/4%8] >> (8 * (i % 4)) & 0xff) }), salts)
	return func(v emit.Vector) emit.Vector {
		VPMULLD(salts, v, v)
		VPSRLD(U8(27), v, v)
		return v
	}
}

// keyMasks returns an emitter of one key's bits.
func keyMasks() func(pattern Mem) emit.Vector {
	places, one := saltedPlaces(YMM()), YMM()
	VPBROADCASTD(emit.Word(1), one)
	return func(pattern Mem) emit.Vector {
		v := YMM()
		VPBROADCASTD(pattern, v)
		VPSLLVD(places(v), one, v)
		return v
	}
}

func parquetAdd(p *pipeline) {
	maskOf := keyMasks()
	p.run(asTheyAre, func(g group) {
		Comment("Add a group.")
		for key := range layout.GroupKeys {
			block, mask := g.block(key), maskOf(g.pattern(key))
			VORPS(block, mask, mask) // Unlike VPOR, this can name every register.
			VMOVUPS(mask, block)
		}
	})
	emit.Leave()
}

func parquetQuery(p *pipeline) {
	if p.u == emit.AVX512 {
		parquetQueryInPairs(p)
	} else {
		maskOf := keyMasks()
		p.answer(asTheyAre, func(g group) reg.GPVirtual {
			hits := emit.Counter()
			for key := layout.GroupKeys - 1; key >= 0; key-- {
				VPTEST(maskOf(g.pattern(key)), p.u.Load(g.block(key))) // carries if no bit is missing
				ADCL(hits.As32(), hits.As32())
			}
			return hits
		})
	}
	emit.Leave()
}

// parquetQueryInPairs puts keys j and j+4 in one vector, and shifts the bit that
// is asked of each word to its bottom. The bottom bytes of a key's words then go
// into one lane, which passes if all are odd.
func parquetQueryInPairs(p *pipeline) {
	const pairs = layout.GroupKeys / 2
	u, places := p.u, saltedPlaces(ZMM())
	orders := emit.ByteTable("pairs", 64*pairs, func(i int) int {
		if i%4 != 0 {
			return 0
		}
		return 2 * (i/64 + i%64/32*pairs)
	})
	var orderOf [pairs]emit.Vector
	for j := range orderOf {
		orderOf[j] = u.Load(orders.Offset(64 * j))
	}
	bottomBytes := u.Load(emit.ByteTable("bottomBytes", 64, func(i int) int {
		key, word := i/8, i%8
		return 64*(key%2) + splitblock.BlockBytes*(key/pairs) + 4*word
	}))
	inLaterPairs := u.Load(emit.ByteTable("inLaterPairs", 64, func(i int) int { return -(i / 8 % pairs / 2) }))
	lowBits := u.Const(everyByte)

	p.answer(asTheyAre, func(g group) reg.GPVirtual {
		patterns := u.Load(g.pattern(0))
		var words [pairs]emit.Vector
		for j := range words {
			pair := u.New()
			words[j] = u.New()
			VPERMD(patterns, orderOf[j], pair)
			VMOVUPS(g.block(j), words[j].AsY())
			VINSERTI64X4(U8(1), g.block(j+pairs), words[j], words[j])
			VPSRLVD(places(pair), words[j], words[j])
		}
		earlier, later := words[0], words[2]
		VPERMT2B(words[1], bottomBytes, earlier)
		VPERMT2B(words[3], bottomBytes, later)
		// Take each lane from the vector that has its key, and invert it.
		const ofEarlier, ofLater, pickLater = 0xf0, 0xcc, 0xaa // the operands' truth tables
		VPTERNLOGQ(U8(0xff&^(ofEarlier&^pickLater|ofLater&pickLater)), inLaterPairs, later, earlier)
		hits := GP64()
		VPTESTNMQ(lowBits, earlier, reg.K1)
		KMOVB(reg.K1, hits.As32())
		return hits
	})
}
