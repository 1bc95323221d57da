package main

import (
	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/stored"
)

// A key outlives the generation after its own, so two of N keys each hold the last
// N distinct keys, and none that came over 2N ago.
const generations = 2

// A windowFilter advances whenever its newest generation is full. Renewed keys
// count towards that, so the rate holds however keys repeat.
type windowFilter struct {
	*bloom.Window
	capacity int64 // of a generation
}

func newWindow(capacity int, s *shape) (windowFilter, error) {
	w, err := bloom.NewWindow(capacity, s.rate.Value, generations, s.option())
	return windowFilter{w, int64(capacity)}, err
}

// piece returns how many of that many keys can be added before an advance may be due.
func (w windowFilter) piece(keys int) int {
	return int(min(int64(keys), max(w.capacity-int64(w.Added()), 1)))
}

func (w windowFilter) AddBatch(keys bloom.Keys) {
	var present [lines.BatchKeys]bool
	w.TestAndAddBatch(keys, present[:])
}

func (w windowFilter) TestAndAddBatch(keys bloom.Keys, out []bool) (hits int) {
	for from := 0; from < keys.Len(); {
		to := from + w.piece(keys.Len()-from)
		hits += w.Window.TestAndAddBatch(keys.Slice(from, to), out[from:])
		if from = to; int64(w.Added()) >= w.capacity {
			w.Advance()
		}
	}
	return hits
}

func (windowFilter) noun() string { return "a window" }

func (windowFilter) overfull(string) string { return "" }

func (w windowFilter) describe(h stored.Header) (string, any) {
	return describeChain(h, "window", "generations", w.EstimatedRate(), int64(w.Added()) > w.capacity)
}
