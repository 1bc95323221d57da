// Package batch emits the hashing kernels of internal/batch.
package batch

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/asm/internal/xxh3"
	"github.com/bloom/bloom/internal/layout"
)

// Kernels emits them all.
func Kernels() {
	for _, u := range emit.Units {
		hashInts(u)
		hashTiny(u)
		hashShort(u)
	}
	hashWide()
	hashStrings()
	hashSlices()
	hashOffsets(32)
	hashOffsets(64)
}

func hashInts(u emit.Unit) {
	TEXT("hashInts"+u.Name, 0, "func(out, keys []uint64, flip uint64)")
	keys, hash := emit.Base("keys"), xxh3.Tiny(u, emit.Word(8))
	emit.EachGroup(func() emit.Group {
		defer ADDQ(U8(8*layout.GroupKeys), keys)
		return hash(func(first int) emit.Vector { return u.SwapHalves(Mem{Base: keys, Disp: 8 * first}) }, emit.NoPause)
	})
}

func hashTiny(u emit.Unit) {
	TEXT("hashTiny"+u.Name, 0, "func(out []uint64, data []byte, width, stride int, flip uint64)")
	cursor, records, hash := emit.Base("data"), xxh3.NewRecords(u, 4), xxh3.Tiny(u, emit.Argument("width"))
	emit.EachGroup(func() emit.Group {
		return hash(func(int) emit.Vector {
			front, back := records.Next(cursor)
			return u.Or(u.Left(front, 32), u.Right(back, 32))
		}, emit.NoPause)
	})
}

func hashShort(u emit.Unit) {
	TEXT("hashShort"+u.Name, 0, "func(out []uint64, data []byte, width, stride int, seed uint64)")
	cursor, records, hash := emit.Base("data"), xxh3.NewRecords(u, 8), xxh3.Short(u, emit.Argument("width"))
	emit.EachGroup(func() emit.Group {
		return hash(func(int) (front, back emit.Vector) { return records.Next(cursor) }, emit.NoPause)
	})
}

func hashWide() {
	TEXT("hashWideAVX2", 0, "func(out []uint64, data []byte, width, stride int, seed uint64)")
	seeded, key := xxh3.SeededSecret(), emit.Base("data")
	out, left := emit.Slice("out")
	width, stride := Load(Param("width"), GP64()), Load(Param("stride"), GP64())
	for _, c := range xxh3.WideClasses {
		CMPQ(width, U32(c.Longest))
		JGT(LabelRef(c.Label("Done")))
		hash := c.Hasher(seeded)
		Label(c.Label(""))
		MOVQ(hash(key, width), Mem{Base: out})
		ADDQ(stride, key)
		ADDQ(U8(8), out)
		DECQ(left)
		JNE(LabelRef(c.Label("")))
		emit.Leave()
		Label(c.Label("Done"))
	}
	emit.Leave()
}
