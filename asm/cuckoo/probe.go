package cuckoo

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

// borrows returns lanes in which some slot's highest bit is set just if a slot of
// the first bucket or the second has the wanted fingerprint.
func borrows(u emit.Unit, first, second Op, wanted, lows emit.Vector) emit.Vector {
	of := func(bucket Op) emit.Vector {
		differences := u.Xor(wanted, bucket)
		return u.AndNot(subtract(u, differences, lows), differences)
	}
	return u.Or(of(first), of(second))
}

// fetch replaces the numbers of a group's buckets by the buckets. That is faster
// under AVX2 than merging them in registers, which stalls the vector units on each miss.
func fetch(buckets reg.Register, g group) {
	Comment("Fetch both buckets.")
	for key := range layout.GroupKeys {
		MOVQ(emit.Value(bucketAt(buckets, g.first, key)), g.first.Offset(8*key))
		MOVQ(emit.Value(bucketAt(buckets, g.second, key)), g.second.Offset(8*key))
	}
}

// probeFetched returns a register with a bit for each key of a fetched group.
func probeFetched(g group, lows, highs emit.Vector) reg.GPVirtual {
	u := emit.AVX2
	misses := func(at int) reg.GPVirtual {
		flags, missed := u.And(borrows(u, g.first.Offset(at), g.second.Offset(at), u.Load(g.wanted.Offset(at)), lows), highs), GP64()
		VPCMPEQQ(emit.Table("zeros", 0, 0, 0, 0), flags, flags)
		VMOVMSKPD(flags, missed.As32())
		return missed
	}
	missed, upper := misses(0), misses(8*u.Lanes)
	SHLL(U8(u.Lanes), upper.As32())
	ORL(upper.As32(), missed.As32())
	XORL(U32(0xff), missed.As32())
	return missed
}

// gatheringProber returns probeFetched's like for AVX-512, which loads the buckets
// itself. It merges masked broadcasts, since the gather instructions are slow on many CPUs.
func gatheringProber(buckets reg.Register) func(g group, lows, highs emit.Vector) reg.GPVirtual {
	u, laneMasks := emit.AVX512, [...]reg.Register{1: reg.K1, reg.K2, reg.K3, reg.K4, reg.K5, reg.K6, reg.K7}
	for lane := 1; lane < u.Lanes; lane++ {
		KMOVB(emit.Word(1<<lane), laneMasks[lane])
	}
	gather := func(numbers Mem) emit.Vector {
		words := u.Splat(bucketAt(buckets, numbers, 0))
		for lane := 1; lane < u.Lanes; lane++ {
			VPBROADCASTQ(bucketAt(buckets, numbers, lane), laneMasks[lane], words)
		}
		return words
	}
	return func(g group, lows, highs emit.Vector) reg.GPVirtual {
		passed := GP64()
		VPTESTMQ(highs, borrows(u, gather(g.first), gather(g.second), u.Load(g.wanted), lows), reg.K0)
		KMOVB(reg.K0, passed.As32())
		return passed
	}
}
