// Package cuckoo emits the kernels of the library's package cuckoo, which has
// the glossary.
package cuckoo

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

// A step of the loop works on four groups, each at another stage. A stage's chain of
// multiplications is long, and would hold up the next if they had the same group.
// These are how many keys each stage is behind the first.
const (
	secondLag   = 16
	prefetchLag = 32
	probeLag    = 96

	ringKeys = 128
)

// Kernels emits the batch query for each instruction set.
func Kernels() {
	query(emit.AVX2)
	query(emit.AVX512)
}

// A group is where the frame's ring holds the places of eight keys: the numbers of
// their buckets, and their fingerprints repeated in every slot.
type group struct{ first, second, wanted Mem }

func groupAt(ring, key reg.Register) group {
	index := emit.Value(key)
	ANDL(U8(ringKeys-1), index.As32())
	first := Mem{Base: emit.Address(Mem{Base: ring, Index: index, Scale: 8})}
	return group{first, first.Offset(8 * ringKeys), first.Offset(2 * 8 * ringKeys)}
}

func query(u emit.Unit) {
	TEXT("query"+u.Name, 0, "func(b []uint64, s struct{ lows, highs, largest uint64 }, hashes []uint64, found *[128]byte) (hits int)")
	buckets, count := emit.Slice("b")
	hashes, keys := emit.Slice("hashes")
	found, hits := Load(Param("found"), GP64()), emit.Counter()
	lows := slotsField(u, "lows")
	locate, probe := newLocator(u, u.Splat(count), lows), prober(u, buckets, lows)
	ring, next := emit.AlignedLocal(3*8*ringKeys), emit.Counter()

	// stage emits work on the group that is lag keys behind next, if there is one.
	stage := func(lag int, done string, work func(group)) {
		key := emit.Address(Mem{Base: next, Disp: -lag})
		CMPQ(key, keys)
		JCC(LabelRef(done))
		work(groupAt(ring, key))
		Label(done)
	}
	Label("step")
	stage(0, "started", func(g group) { locate.start(Mem{Base: hashes, Index: next, Scale: 8}, g) })
	stage(secondLag, "located", locate.finish)
	CMPQ(count, U32(layout.NearBuckets))
	JLE(LabelRef("prefetched"))
	stage(prefetchLag, "prefetched", func(g group) {
		for key := range layout.GroupKeys {
			PREFETCHT0(bucketAt(buckets, g.first, key))
			PREFETCHT0(bucketAt(buckets, g.second, key))
		}
	})
	stage(probeLag, "probed", func(g group) {
		Comment("Probe both buckets.")
		passed := probe(g)
		MOVB(passed.As8(), Mem{Base: found})
		INCQ(found)
		POPCNTL(passed.As32(), passed.As32())
		ADDQ(passed, hits)
	})
	ADDQ(U8(layout.GroupKeys), next)
	CMPQ(emit.Address(Mem{Base: next, Disp: -probeLag}), keys)
	JLT(LabelRef("step"))
	Store(hits, Return("hits"))
	emit.Leave()
}

func slotsField(u emit.Unit, name string) emit.Vector {
	return u.Splat(Load(Param("s").Field(name), GP64()))
}

// bucketAt returns the bucket that one of some numbers names.
func bucketAt(buckets reg.Register, numbers Mem, key int) Mem {
	return Mem{Base: buckets, Index: emit.Value(numbers.Offset(8 * key)), Scale: 8}
}

// prober returns an emitter of a register with a bit for each key of a group.
func prober(u emit.Unit, buckets reg.Register, lows emit.Vector) func(group) reg.GPVirtual {
	gather, highs := gatherer(u, buckets), slotsField(u, "highs")
	// Some slot's highest bit is set in the result just if a slot has the fingerprint.
	borrows := func(numbers Mem, wanted emit.Vector) emit.Vector {
		differences := u.Xor(gather(numbers), wanted)
		return u.AndNot(subtract(u, differences, lows), differences)
	}
	either := func(g group, key int) emit.Vector {
		wanted := u.Load(g.wanted.Offset(8 * key))
		return u.Or(borrows(g.first.Offset(8*key), wanted), borrows(g.second.Offset(8*key), wanted))
	}
	if u == emit.AVX512 {
		return func(g group) reg.GPVirtual {
			passed := GP64()
			VPTESTMQ(highs, either(g, 0), reg.K0)
			KMOVB(reg.K0, passed.As32())
			return passed
		}
	}
	misses := func(g group, key int) reg.GPVirtual {
		flags, missed := u.And(either(g, key), highs), GP64()
		VPCMPEQQ(emit.Table("zeros", 0, 0, 0, 0), flags, flags)
		VMOVMSKPD(flags, missed.As32())
		return missed
	}
	return func(g group) reg.GPVirtual {
		missed, upper := misses(g, 0), misses(g, u.Lanes)
		SHLL(U8(u.Lanes), upper.As32())
		ORL(upper.As32(), missed.As32())
		XORL(U32(0xff), missed.As32())
		return missed
	}
}

// gatherer returns an emitter that loads a bucket into each lane. It merges
// broadcasts, since the gather instructions are slow on many CPUs.
func gatherer(u emit.Unit, buckets reg.Register) func(numbers Mem) emit.Vector {
	laneMasks := [...]reg.Register{1: reg.K1, reg.K2, reg.K3, reg.K4, reg.K5, reg.K6, reg.K7}
	if u == emit.AVX512 {
		for lane := 1; lane < u.Lanes; lane++ {
			KMOVB(emit.Word(1<<lane), laneMasks[lane])
		}
	}
	return func(numbers Mem) emit.Vector {
		words := u.Splat(bucketAt(buckets, numbers, 0))
		for lane := 1; lane < u.Lanes; lane++ {
			if bucket := bucketAt(buckets, numbers, lane); u == emit.AVX512 {
				VPBROADCASTQ(bucket, laneMasks[lane], words)
			} else {
				VPBLENDD(U8(0b11<<(2*lane)), u.Splat(bucket), words, words)
			}
		}
		return words
	}
}
