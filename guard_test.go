package bloom

import (
	"runtime/debug"
	"slices"
	"testing"

	"github.com/bloom/bloom/internal/guard"
	"github.com/bloom/bloom/internal/kerneltest"
)

// These tests put keys, offsets, headers, outputs and blocks against
// inaccessible pages, so that touching one byte outside them is a fault.

func eachSide(t *testing.T, test func(*testing.T, guard.Side, *placement)) {
	for _, side := range guard.Sides {
		t.Run(string(side), func(t *testing.T) {
			defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
			test(t, side, newPlacement(t, side))
		})
	}
}

// countsTo returns every count from 0 to last, and then more.
func countsTo(last int, more ...int) []int {
	counts := make([]int, last+1)
	for i := range counts {
		counts[i] = i
	}
	return append(counts, more...)
}

// everyTail has every tail of a short batch, and those around each longer path.
var everyTail = countsTo(140, 248, 249, 255, 256, 257, 263, 264, 1016, 1017, 1023, 1024, 1025, 1031, 1032, 1033, 2047, 2048, 2049, 2056)

func TestGuardedHashing(t *testing.T) {
	eachSide(t, func(t *testing.T, _ guard.Side, p *placement) {
		s := newSampler(0x0123456789abcdef, 1)
		s.place = p
		for _, form := range everyForm {
			for _, n := range effort(everyTail, countsTo(17, 31, 32, 33, 63, 64, 65, 72, 129)) {
				checkHashing(t, s, form, n, !testing.Short() || n%8 < 2)
			}
		}
		for width := 1; width <= 130; width++ {
			forms := []keyForm{fixedForm(width), stridedForm(0, width, width+1), stridedForm(3, width, 2*width+5), stridedForm(0, width, 256)}
			for _, form := range effort(forms, forms[:2]) {
				for _, n := range effort(countsTo(33, 63, 64, 65, 128, 1024, 1032), []int{8, 16, 17}) {
					checkHashing(t, s, form, n, false)
				}
			}
		}
		for _, class := range lengthClasses {
			for _, form := range variableForms(class[0], class[1]) {
				for _, n := range effort(everyTail, []int{7, 8, 9, 63, 64, 75}) {
					checkHashing(t, s, form, n, false)
				}
			}
		}
		// Each length in turn is the first and the last of the data that offsets index.
		for length := range effort(longestKey, 130) + 1 {
			for _, form := range variableForms(length, length)[2:] {
				for _, n := range effort([]int{1, 8, 9, 15, 64}, []int{8}) {
					checkHashing(t, s, form, n, false)
				}
			}
		}
	})
}

// packedForms returns every width and stride that a kernel loads as whole
// vectors, and their neighbours.
func packedForms() (forms []keyForm) {
	for width := 8; width <= 17; width++ {
		for stride := width; stride <= 17; stride++ {
			forms = append(forms, stridedForm(0, width, stride))
		}
	}
	return forms
}

func TestGuardedCalls(t *testing.T) {
	type sweep struct {
		blocks, rounds int
		shared         bool
		forms          []keyForm
		counts         []int
	}
	direct := typedForms[:2] // The kernels read these where the caller has them.
	sweeps := []sweep{
		{509, 1, false, direct[:1], countsTo(72, 127, 128, 129, 140, 256, 257, 1023, 1024, 1033, 2049)},
		{farBlocks, 1, false, direct[:1], countsTo(140, 256, 257, 1023, 1024, 1033, 2049)},
		{509, 1, false, direct[1:], countsTo(33, 64, 256, 257, 1024, 1033)},
		{farBlocks, 1, false, direct[1:], countsTo(33, 64, 256, 257, 1024, 1033)},
		{509, 1, false, packedForms(), countsTo(17, 72, 1033)},
		{1, 1, false, direct, countsTo(17)},
		{509, 2, false, direct[:1], countsTo(17, 32, 33, 256, 257, 1033)},
		{1, 2, false, direct[1:], []int{8, 9, 1032}},
		{farBlocks, 3, true, direct[:1], []int{1, 8, 33, 140, 1033}},
		{509, 1, false, everyForm, []int{0, 1, 8, 15, 32, 65}},
	}
	if !testing.Short() {
		sweeps = []sweep{
			{509, 1, false, slices.Concat(everyForm, packedForms()), everyTail}, {farBlocks, 1, false, everyForm, everyTail},
		}
		for _, blocks := range []int{1, 509, farBlocks} {
			for _, rounds := range []int{1, 2, 8} {
				sweeps = append(sweeps, sweep{blocks, rounds, false, direct, everyTail}, sweep{blocks, rounds, true, direct[:1], everyTail})
			}
		}
	}
	eachSide(t, func(t *testing.T, side guard.Side, p *placement) {
		for _, s := range sweeps {
			tr := newTrial(t, s.blocks, s.rounds, 7, s.shared)
			tr.place = p
			for _, table := range tr.tables {
				table.blocks = guard.Copy(guard.New(t, 64*s.blocks, side), table.blocks)
			}
			for _, form := range s.forms {
				for i, n := range s.counts {
					if i == 0 || s.blocks < farBlocks && (i%8 == 0 || n > 200) {
						tr.fill(halfDensity(s.rounds) - 1)
					}
					tr.applyAll(form, n)
				}
				tr.apply(tr.draw(form, 40), callQueryEach, callTestAndAddEach)
				tr.checkBits("the batches of " + form.name)
			}
		}
	})
}

func TestGuardedSweeps(t *testing.T) {
	eachSide(t, func(t *testing.T, side guard.Side, _ *placement) {
		rng := seeded(5)
		ours, theirs := guard.New(t, 1<<20, side), guard.New(t, 1<<20, side)
		for _, blocks := range countsTo(effort(70, 18), effort([]int{4095, 4096, 4097, 8193}, []int{4097})...)[1:] {
			a, b := noise(rng, 64*blocks, 1), noise(rng, 64*blocks, 1)
			union := slices.Clone(a)
			for i := range union {
				union[i] |= b[i]
			}
			rates := map[float64]bool{}
			f, other := shaped(blocks, 1, 0), shaped(blocks, 1, 0)
			for kernel := range kerneltest.All() {
				f.blocks, other.blocks = blocksOf(guard.Copy(ours, a)), blocksOf(guard.Copy(theirs, b))
				if err := f.Union(other); err != nil || !slices.Equal(f.bytes(), union) || !slices.Equal(other.bytes(), b) {
					t.Fatalf("%s: Union of %d blocks: wrong bits, or error %v", kernel, blocks, err)
				}
				rates[f.EstimatedRate()] = true
			}
			if len(rates) != 1 {
				t.Fatalf("the kernels estimate different rates for %d blocks: %v", blocks, rates)
			}
		}
	})
}
