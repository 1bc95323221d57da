package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/secret"
)

// XXH3 of integers and of fixed widths up to 16 bytes, a key in each lane.

const fixedSignature = "func(out []uint64, data []byte, width, stride int, seed uint64)"

// eachVector fills the out parameter, whole groups, with what next returns.
func eachVector(u emit.Unit, next func() emit.Vector) {
	out, left := emit.Slice("out")
	Label("loop")
	for key := 0; key < layout.GroupKeys; key += u.Lanes {
		u.Store(next(), Mem{Base: out, Disp: 8 * key})
	}
	ADDQ(U8(8*layout.GroupKeys), out)
	SUBQ(U8(layout.GroupKeys), left)
	JGT(LabelRef("loop"))
	emit.Leave()
}

func hashInts(u emit.Unit) {
	TEXT("hashInts"+u.Name, 0, "func(out, keys []uint64, seed uint64)")
	keys := emit.Base("keys")
	hash := tinyHasher(u, u.Const(8))
	eachVector(u, func() emit.Vector {
		input := u.SwapHalves(Mem{Base: keys})
		ADDQ(U8(8*u.Lanes), keys)
		return hash(input)
	})
}

func hashTiny(u emit.Unit) {
	TEXT("hashTiny"+u.Name, 0, fixedSignature)
	r := newRecords(u, 4)
	hash := tinyHasher(u, u.Splat(r.width))
	eachVector(u, func() emit.Vector {
		first, last := r.next()
		return hash(u.Or(u.Left(first, 32), u.Right(last, 32)))
	})
}

// tinyHasher returns an emitter of XXH3 for 4 to 8 bytes, given as the first
// four above the last four.
func tinyHasher(u emit.Unit, length emit.Vector) func(emit.Vector) emit.Vector {
	flip, scramble := u.Splat(tinyFlip()), u.Multiplier(secret.Scramble)
	return func(input emit.Vector) emit.Vector {
		h := u.Xor(input, flip)
		h = scramble(u.Xor(u.Xor(h, u.Rotate(h, 49)), u.Rotate(h, 24)))
		h = scramble(u.Xor(h, u.Add(u.Right(h, 35), length)))
		return u.XorShift(h, 28)
	}
}

func hashShort(u emit.Unit) {
	TEXT("hashShort"+u.Name, 0, fixedSignature)
	r := newRecords(u, 8)
	hash := shortHasher(u, u.Splat(r.width))
	eachVector(u, func() emit.Vector { return hash(r.next()) })
}

// shortHasher returns an emitter of XXH3 for 9 to 16 bytes, given as the first
// eight and the last eight.
func shortHasher(u emit.Unit, length emit.Vector) func(first, last emit.Vector) emit.Vector {
	firstKey, lastKey := shortFlips()
	flipFirst, flipLast := u.Splat(firstKey), u.Splat(lastKey)
	reverse := u.Load(emit.ByteTable("reverseWords", 64, func(i int) int { return i%16 ^ 7 }))
	lowHalf, avalanche := u.Const(1<<32-1), u.Multiplier(secret.Avalanche)

	// The 128-bit product from four of 64 bits, with its halves XORed.
	foldedProduct := func(a, b emit.Vector) emit.Vector {
		aHigh, bHigh := u.SwapHalves(a), u.SwapHalves(b)
		bottom := u.Mul32(a, b)
		cross := u.Add(u.Mul32(aHigh, b), u.Right(bottom, 32))
		middle := u.Add(u.Mul32(a, bHigh), u.And(cross, lowHalf))
		high := u.Add(u.Add(u.Mul32(aHigh, bHigh), u.Right(cross, 32)), u.Right(middle, 32))
		return u.Xor(high, u.Xor(u.Left(middle, 32), u.And(bottom, lowHalf)))
	}
	return func(first, last emit.Vector) emit.Vector {
		first, last = u.Xor(first, flipFirst), u.Xor(last, flipLast)
		h := u.Add(u.Add(u.ShuffleBytes(first, reverse), last), length)
		h = u.Add(h, foldedProduct(first, last))
		return u.XorShift(avalanche(u.XorShift(h, 37)), 32)
	}
}

// records reads the two ends of fixed-width keys. Each load lies inside its
// key, and broadcasts and blends are faster than a gather on most processors.
type records struct {
	u               emit.Unit
	endBytes        int // 4 or 8
	first, last     reg.Register
	width           reg.Register
	stride, stride3 reg.Register
}

func newRecords(u emit.Unit, endBytes int) records {
	r := records{u: u, endBytes: endBytes, first: emit.Base("data")}
	r.width, r.stride = Load(Param("width"), GP64()), Load(Param("stride"), GP64())
	r.last = emit.Address(Mem{Base: r.first, Index: r.width, Scale: 1, Disp: -endBytes})
	r.stride3 = emit.Address(Mem{Base: r.stride, Index: r.stride, Scale: 2})
	if u == emit.AVX512 {
		for i, k := range laneMasks {
			KMOVB(emit.Value(U32(0x22<<i)).As32(), k)
		}
		KMOVB(emit.Value(U32(0xf0)).As32(), upperLanes)
	}
	return r
}

var (
	laneMasks  = []reg.Register{reg.K1, reg.K2, reg.K3} // lanes 1, 2 and 3 of each four
	upperLanes = reg.K4
)

// next returns the ends of the next keys. A 4-byte end fills both halves of its lane.
func (r records) next() (first, last emit.Vector) { return r.gather(r.first), r.gather(r.last) }

func (r records) gather(cursor reg.Register) emit.Vector {
	lanes := r.gatherFour(cursor)
	if r.u == emit.AVX512 {
		VMOVDQA64(r.gatherFour(cursor), upperLanes, lanes)
	}
	return lanes
}

func (r records) gatherFour(cursor reg.Register) emit.Vector {
	broadcast := VPBROADCASTQ
	if r.endBytes == 4 {
		broadcast = VPBROADCASTD
	}
	lanes := r.u.New()
	broadcast(Mem{Base: cursor}, lanes)
	for i, from := range []Mem{
		{Base: cursor, Index: r.stride, Scale: 1},
		{Base: cursor, Index: r.stride, Scale: 2},
		{Base: cursor, Index: r.stride3, Scale: 1},
	} {
		one := r.u.New()
		broadcast(from, one)
		if r.u == emit.AVX512 {
			VMOVDQA64(one, laneMasks[i], lanes)
		} else {
			VPBLENDD(U8(0b1100<<(2*i)), one, lanes, lanes)
		}
	}
	LEAQ(Mem{Base: cursor, Index: r.stride, Scale: 4}, cursor)
	return lanes
}
