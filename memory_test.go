package bloom

import (
	"testing"

	"github.com/bloom/bloom/internal/kerneltest"
	"github.com/bloom/bloom/internal/race"
	"github.com/bloom/bloom/internal/reference"
)

// Every buffer here is made on the stack, where it stays only if no call lets it escape.
func TestNoCallAllocates(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector's instrumentation allocates")
	}
	for _, rounds := range []int{1, 3} {
		f, s := shaped(100, rounds, 1), must(planOfShape(100, rounds).NewSync())
		stored := must(f.MarshalBinary())
		kerneltest.Each(t, func(t *testing.T) {
			if allocs := testing.AllocsPerRun(3, func() { useEveryCall(f, s, stored) }); allocs != 0 {
				t.Errorf("%d rounds: %v allocations", rounds, allocs)
			}
		})
	}
}

func useEveryCall(f *Filter, s *SyncFilter, stored []byte) {
	const n = 1100
	var (
		data      [13 * n]byte
		hashes    [n]uint64
		bools     [n]bool
		positions [n]uint32
		offsets   [n]int32
		arrays    [n][16]byte
	)
	key, long := data[:20], data[:2000]
	strs, slices := [9]string{string(data[:8])}, [9][]byte{key, long}
	v, _ := NewView(stored)
	for _, keys := range [...]Keys{
		Ints(offsets[:]), Ints(hashes[:40]), Ints(hashes[:3]), Hashes(hashes[:]), Strings(strs[:]), Slices(slices[:]), Arrays(arrays[:]),
		Fixed(data[:], 13), Strided(data[:], 1, 40, 52), Offsets(data[:], offsets[:]),
	} {
		keys.Hash(hashes[:], 1)
		keys.Combine(hashes[:])
		f.AddBatch(keys)
		s.AddBatch(keys)
		f.TestAndAddBatch(keys, bools[:])
		s.TestAndAddBatch(keys, bools[:])
		f.MayContainBatch(keys, bools[:])
		v.MayContainBatch(keys, bools[:])
		f.MayContainBitmap(keys, data[:])
		v.MayContainBitmap(keys, data[:])
		f.Select(positions[:0], keys)
		v.Select(positions[:0], keys)
	}
	f.Add(long)
	f.AddString(strs[0])
	f.AddUint64(1)
	s.Add(key)
	s.AddString(strs[0])
	s.AddUint64(Hash(key, 0))
	f.TestAndAdd(key)
	s.TestAndAdd(long)
	f.MayContain(key)
	v.MayContain(long)
	f.MayContainString(strs[0])
	v.MayContainString(strs[0])
	f.MayContainUint64(1)
	v.MayContainUint64(1)
}

func TestFilterAbove4GiB(t *testing.T) {
	const blocks, rounds, n = 5 << 24, 2, 100_000
	needMemory(t, 64*blocks)
	f := shaped(blocks, rounds, 0)
	keys, hashes := sequence(0, n), make([]uint64, n)
	Ints(keys).Hash(hashes, 0)
	want := map[uint64]bool{}
	for _, hash := range hashes {
		for _, position := range reference.Positions(hash, blocks, rounds) {
			want[position] = true
		}
	}
	kerneltest.Each(t, func(t *testing.T) {
		f.Reset()
		f.AddBatch(Ints(keys[:n/2]))
		if hits := f.TestAndAddBatch(Ints(keys[1:]), make([]bool, n)); hits != n/2-1 || !f.TestAndAddUint64(0) {
			t.Errorf("%d keys were there, want %d", hits, n/2-1)
		}
		for position := range want {
			if f.bytes()[position/8]>>(position%8)&1 == 0 {
				t.Fatalf("bit %d is clear", position)
			}
		}
		if set := f.census().setBits; set != int64(len(want)) || hitsOf(f, sequence(0, 2*n)) != n {
			t.Errorf("%d bits are set, want %d, or a query is wrong", set, len(want))
		}
	})
	for i := range f.blocks[:blocks/4] { // 2.5 times 2^32 bits
		for w := range 8 {
			putWord(&f.blocks[i], w, ^uint64(0))
		}
	}
	const wantKeys = 0.28768 * 64 * blocks / rounds // -ln(3/4)
	if keys, saturated := f.EstimatedKeys(); saturated || !near(float64(keys), wantKeys, 0.001) || !near(f.EstimatedRate(), 1.0/16, 0.001) {
		t.Errorf("a quarter full: %d keys at rate %v", keys, f.EstimatedRate())
	}
}
