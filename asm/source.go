package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/internal/layout"
)

// A source is where a batch kernel gets its hashes. One that hashes as it goes
// saves a pass over memory, and works while the probes wait for the cache.
type source struct {
	name   string
	params string
	// open loads the parameters, and returns the number of keys and their hasher.
	open func(u emit.Unit) (keys reg.Register, at hashesAt)
}

// A hashesAt emits the hashes of one vector of keys: those from first + key. For
// AVX-512 that is a whole group, and it may clobber first.
type hashesAt func(first reg.Register, key int) emit.Vector

var (
	givenHashes = source{"", "hashes []uint64", openHashes}
	intKeys     = source{"Ints", "keys []uint64, seed uint64", openInts}
	packedKeys  = source{"Packed", "data []byte, keys, width, stride int, seed uint64", openPacked}
)

// sources leaves hashing out of the AVX2 kernels, which have too few registers for it.
func sources(u emit.Unit) []source {
	if u == emit.AVX2 {
		return []source{givenHashes}
	}
	return []source{givenHashes, intKeys, packedKeys}
}

func wordAt(base, first reg.Register, key int) Mem {
	return Mem{Base: base, Index: first, Scale: 8, Disp: 8 * key}
}

func openHashes(u emit.Unit) (reg.Register, hashesAt) {
	hashes, count := emit.Slice("hashes")
	return count, func(first reg.Register, key int) emit.Vector { return u.Load(wordAt(hashes, first, key)) }
}

func openInts(u emit.Unit) (reg.Register, hashesAt) {
	hash := tinyHasher(u, u.Const(8))
	keys, count := emit.Slice("keys")
	return count, func(first reg.Register, key int) emit.Vector { return hash(u.SwapHalves(wordAt(keys, first, key))) }
}

// openPacked reads keys of 9 to 16 bytes at a stride of at most 16. Four keys of
// a group then lie in its first 64 bytes and four in its last 64, and a permute
// of the two picks out either end of all eight.
func openPacked(u emit.Unit) (reg.Register, hashesAt) {
	const vectorBytes, lastKey = 64, layout.GroupKeys - 1
	width, stride := u.Splat(emit.Argument("width")), u.Splat(emit.Argument("stride"))
	hash := shortHasher(u, width)

	// Where each end begins among the 128 bytes is a + b*stride + c*width.
	var a, b, c [layout.GroupKeys]uint64
	for key := range uint64(layout.GroupKeys) {
		a[key], b[key] = 0x0706050403020100, key*everyByte
		if key >= layout.GroupKeys/2 {
			a[key], b[key], c[key] = a[key]+2*vectorBytes*everyByte, (key-lastKey)*everyByte, 1<<64-everyByte
		}
	}
	firsts := u.Add(u.Add(u.Mul(stride, emit.Table("packedStrides", b[:]...)), emit.Table("packedStarts", a[:]...)),
		u.Mul(width, emit.Table("packedWidths", c[:]...)))
	lasts := u.Add(u.Add(firsts, u.Const(1<<64-8*everyByte)), u.Mul(width, u.Const(everyByte)))

	data, backAt := emit.Base("data"), emit.Value(emit.Argument("stride"))
	IMUL3Q(U8(lastKey), backAt, backAt)
	ADDQ(emit.Argument("width"), backAt)
	return Load(Param("keys"), GP64()), func(first reg.Register, _ int) emit.Vector {
		IMULQ(emit.Argument("stride"), first)
		ADDQ(data, first)
		front, back := u.Load(Mem{Base: first}), u.Load(Mem{Base: first, Index: backAt, Scale: 1, Disp: -vectorBytes})
		pick := func(order emit.Vector) emit.Vector {
			ends := u.New()
			VMOVDQA64(order, ends)
			VPERMI2B(back, front, ends)
			return ends
		}
		return hash(pick(firsts), pick(lasts))
	}
}
