package main

import "github.com/bloom/bloom"

func timeStorage(r *report) {
	const sweep, size = "Sweep/size=256MiB/per=KiB", 256 << 20
	if wanted(sweep) {
		n := capacityOf(size, gridRate)
		f := must(bloom.New(n, gridRate))
		ourContender(f).fill(n / 2)
		other := f.Clone()
		from, to := must(f.MarshalBinary()), must(f.MarshalBinary())
		r.race(heat{sweep, []side{
			{name: "copy", turn: timed(size>>10, func() { copy(to, from) })},
			{name: "Union", turn: timed(size>>10, func() { check(f.Union(other)) })},
			{name: "EstimatedRate", turn: timed(size>>10, func() { f.EstimatedRate() })},
			{name: "EstimatedKeys", turn: timed(size>>10, func() { f.EstimatedKeys() })},
		}})
	}

	const views = 100_000
	stored := append([]byte{0}, must(must(bloom.New(100_000, gridRate)).MarshalBinary())...)[1:]
	r.race(heat{"View", []side{
		{name: "NewView", turn: timed(views, func() {
			for range views {
				must(bloom.NewView(stored))
			}
		})},
		{name: "NewView+MayContainUint64", turn: timed(views, func() {
			for i := range uint64(views) {
				must(bloom.NewView(stored)).MayContainUint64(i)
			}
		})},
	}})
}
