// Package bitmap emits the kernel of internal/bitmap.
package bitmap

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/bloom/bloom/asm/internal/emit"
)

// Kernels emits the one that turns 32 bits at a time into bools.
func Kernels() {
	TEXT("expandAVX2", NOSPLIT, "func(out []bool, b []byte)")
	u, bits := emit.AVX2, emit.Base("b")
	out, left := emit.Slice("out")
	byteOfBit := u.Load(emit.ByteTable("byteOfBit", 32, func(i int) int { return i / 8 }))
	ownBit, ones := u.Const(0x8040201008040201), u.Const(emit.EveryByte)
	Label("loop")
	bools := u.New()
	VPBROADCASTD(Mem{Base: bits}, bools)
	VPMINUB(ones, u.And(u.ShuffleBytes(bools, byteOfBit), ownBit), bools)
	u.Store(bools, Mem{Base: out})
	ADDQ(U8(4), bits)
	ADDQ(U8(32), out)
	SUBQ(U8(32), left)
	JGT(LabelRef("loop"))
	emit.Leave()
}
