package xxh3

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
)

// Records reads the two ends of the fixed-width keys that the parameters data,
// width and stride describe. Each load lies inside its key, and broadcasts and
// blends are faster than a gather on most processors.
type Records struct {
	u        emit.Unit
	endBytes int // 4 or 8
}

// These are high, to leave the low ones to the kernel.
var (
	laneMasks  = []reg.Register{reg.K5, reg.K6} // the odd lanes, and the last two of each four
	upperLanes = reg.K7
)

// NewRecords returns a reader of ends of that many bytes.
func NewRecords(u emit.Unit, endBytes int) Records {
	r := Records{u: u, endBytes: endBytes}
	if u != emit.AVX2 {
		KMOVB(emit.Word(0xaa), laneMasks[0])
		KMOVB(emit.Word(0xcc), laneMasks[1])
		KMOVB(emit.Word(0xf0), upperLanes)
	}
	return r
}

// Next returns the ends of a vector of keys, and moves the cursor past them. A
// 4-byte end fills both halves of its lane.
func (r Records) Next(cursor reg.Register) (front, back emit.Vector) {
	front, back = r.nextFour(cursor)
	if r.u != emit.AVX2 {
		laterFront, laterBack := r.nextFour(cursor)
		VMOVDQA64(laterFront, upperLanes, front)
		VMOVDQA64(laterBack, upperLanes, back)
	}
	return front, back
}

func (r Records) nextFour(cursor reg.Register) (front, back emit.Vector) {
	end, stride := emit.Value(cursor), emit.Value(emit.Argument("stride"))
	stride3 := emit.Address(Mem{Base: stride, Index: stride, Scale: 2})
	ADDQ(emit.Argument("width"), end)
	front, back = r.gatherFour(Mem{Base: cursor}, stride, stride3), r.gatherFour(Mem{Base: end, Disp: -r.endBytes}, stride, stride3)
	LEAQ(Mem{Base: cursor, Index: stride, Scale: 4}, cursor)
	return front, back
}

func (r Records) gatherFour(first Mem, stride, stride3 reg.Register) emit.Vector {
	load := func(from Mem) emit.Vector {
		v := r.u.New()
		if r.endBytes == 4 {
			VPBROADCASTD(from, v)
		} else {
			VPBROADCASTQ(from, v)
		}
		return v
	}
	blend := func(level int, lanes, other emit.Vector) emit.Vector {
		if r.u == emit.AVX2 {
			VPBLENDD([]U8{0b1100_1100, 0b1111_0000}[level], other, lanes, lanes)
		} else {
			VMOVDQA64(other, laneMasks[level], lanes)
		}
		return lanes
	}
	return blend(1, blend(0, load(first), load(first.Idx(stride, 1))), blend(0, load(first.Idx(stride, 2)), load(first.Idx(stride3, 1))))
}
