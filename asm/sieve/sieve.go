// Package sieve writes the kernel of package bloom that probes many filters at once.
package sieve

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

// lead is how many blocks prefetching runs ahead of probing.
const lead = 24

// Kernels emits the kernel.
func Kernels() {
	TEXT("siftAVX2", NOSPLIT, "func(blocks []*[64]byte, hashes []uint64, passed *[128]byte)")
	blocks, count := emit.Slice("blocks")
	hashes, passed, mix := emit.Base("hashes"), Load(Param("passed"), GP64()), emit.Value(U64(layout.Multiplier))
	ahead, line := emit.Counter(), emit.Counter()
	blockAt := func(i reg.Register) Mem { return Mem{Base: emit.Value(Mem{Base: blocks, Index: i, Scale: 8})} }

	Label("prefetch")
	PREFETCHT0(blockAt(ahead))
	INCQ(ahead)
	CMPQ(ahead, count)
	JGE(LabelRef("probe"))
	CMPQ(ahead, U8(lead))
	JLT(LabelRef("prefetch"))

	Label("probe")
	miss := missBit(blockAt(line), pattern(emit.Value(Mem{Base: hashes, Index: line, Scale: 8}), mix))
	putInverted(passed, line, miss)
	INCQ(line)
	CMPQ(ahead, count)
	JLT(LabelRef("prefetch"))
	CMPQ(line, count)
	JLT(LabelRef("probe"))
	emit.Leave()
}

// pattern turns a hash into the pattern of its first round.
func pattern(hash, mix reg.Register) reg.Register {
	IMULQ(mix, hash)
	high := emit.Value(hash)
	SHRQ(U8(32), high)
	XORQ(high, hash)
	IMULQ(mix, hash)
	return hash
}

// missBit returns 1 unless the block has every bit of the pattern.
func missBit(block Mem, pattern reg.Register) reg.GPVirtual {
	u, packed := emit.AVX2, XMM()
	ANDNQ(emit.Word(0x3f3f3f3f3f3f3f3f), pattern, pattern) // the shifts that move those bits to the top
	VMOVQ(pattern, packed)
	tested := func(half Mem) emit.Vector {
		shifts := u.New()
		VPMOVZXBQ(packed, shifts)
		return u.LeftBy(u.Load(half), shifts)
	}
	low := tested(block)
	VPSRLQ(U8(32), packed, packed)
	tops := GP64()
	VMOVMSKPD(u.And(low, tested(block.Offset(32))), tops.As32())
	SUBQ(U8(0b1111), tops)
	SHRQ(U8(63), tops)
	return tops
}

// putInverted sets bit i of a bitset unless bit is 1.
func putInverted(bitset, i reg.Register, bit reg.GPVirtual) {
	XORQ(U8(1), bit)
	SHLXQ(i, bit, bit)
	word := emit.Value(i)
	SHRQ(U8(6), word)
	ORQ(bit, Mem{Base: bitset, Index: word, Scale: 8})
}
