package bloom

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/bloom/bloom/internal/kerneltest"
	"github.com/bloom/bloom/internal/reference"
)

// farBlocks is past the size from which any CPU's kernels prefetch.
const farBlocks = 20011

// Seeds reach XXH3 by sums, differences and a byte swap of the low half.
var testSeeds = []uint64{0, 1, math.MaxUint64, 1 << 63, math.MaxUint32, 0x9e3779b97f4a7c15}

// edgeCounts lie around the batch sizes at which the code takes another path.
var edgeCounts = []int{0, 1, 7, 8, 9, 31, 32, 33, 47, 48, 63, 64, 65, 129, 255, 256, 257, 1023, 1024, 1025, 1031, 1032, 2047, 2048, 2049}

// A trial applies the same calls to the reference and to a filter for each
// kernel, and fails at the first difference in their answers or bits.
type trial struct {
	*sampler
	t       *testing.T
	model   *reference.Filter
	filters map[string]writable
	tables  map[string]*table
}

func newTrial(t *testing.T, blocks, rounds int, seed uint64, shared bool) *trial {
	tr := &trial{newSampler(seed, blocks), t, reference.New(blocks, rounds, seed), map[string]writable{}, map[string]*table{}}
	for kernel := range kerneltest.All() {
		if shared {
			s := must(planOfShape(blocks, rounds).NewSync(WithSeed(seed)))
			tr.filters[kernel], tr.tables[kernel] = s, &s.table
		} else {
			f := shaped(blocks, rounds, seed)
			tr.filters[kernel], tr.tables[kernel] = f, &f.table
		}
	}
	return tr
}

// fill overwrites every filter with noise. In an empty filter absent keys miss
// by many bits, which would hide a kernel that skips one.
func (tr *trial) fill(density int) {
	pattern := noise(tr.rng, 64*61, density)
	for rest := tr.model.Bits; len(rest) > 0; {
		rest = rest[copy(rest, pattern):]
	}
	for _, t := range tr.tables {
		copy(t.bytes(), tr.model.Bits)
	}
}

// halfDensity returns the density of noise that about half of all keys pass.
func halfDensity(rounds int) int { return 4 + int(math.Log2(float64(rounds))) }

type call int

const (
	callBools call = iota
	callBitmap
	callSelect
	callQueryEach
	callTestAndAdd
	callTestAndAddEach
	callAdd
	callAddEach
	callKinds
)

func (c call) String() string {
	return [...]string{
		"MayContainBatch", "MayContainBitmap", "Select", "MayContain",
		"TestAndAddBatch", "TestAndAdd", "AddBatch", "Add",
	}[c]
}

// apply makes the calls with b. Only the last of them may add.
func (tr *trial) apply(b sample, calls ...call) {
	want := make([]bool, len(b.hashes))
	for i, c := range calls {
		if i == 0 || c >= callTestAndAdd {
			for j, hash := range b.hashes {
				want[j] = c < callAdd && tr.model.MayContain(hash)
				if c >= callTestAndAdd && !want[j] {
					tr.model.Add(hash)
				}
			}
		}
		for kernel := range kerneltest.All() {
			if err := caught(func() error { return checkCall(tr.filters[kernel], c, b, want, tr.place) }); err != nil {
				tr.t.Fatalf("%s: %v of %d %s: %v", tr.describe(kernel), c, len(want), b.name, err)
			}
		}
	}
	if calls[len(calls)-1] >= callTestAndAdd && tr.blocks < farBlocks {
		tr.checkBits(fmt.Sprintf("%v of %d %s", calls[len(calls)-1], len(want), b.name))
	}
}

// applyAll makes every kind of batch call with n keys.
func (tr *trial) applyAll(form keyForm, n int) {
	b := tr.draw(form, n)
	tr.apply(b, callBools, callBitmap, callSelect, callTestAndAdd)
	tr.apply(tr.draw(form, n), callAdd)
}

func (tr *trial) checkBits(after string) {
	for kernel, t := range tr.tables {
		if !bytes.Equal(t.bytes(), tr.model.Bits) {
			tr.t.Fatalf("%s: bits after %s: %v", tr.describe(kernel), after, sameElements(t.bytes(), tr.model.Bits))
		}
	}
}

func (tr *trial) describe(kernel string) string {
	return fmt.Sprintf("%s, %T of %d blocks, %d rounds, seed %#x", kernel, tr.filters[kernel], tr.blocks, tr.model.Rounds, tr.seed)
}

// caught returns a panic as an error, so that a fault names its case.
func caught(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	return f()
}

func sameElements[T comparable](got, want []T) error {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("element %d of %d is %#v, want %#v", i, len(want), got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("%d elements, want %d", len(got), len(want))
	}
	return nil
}

// checkOutput has write turn an output full of junk into want. What follows the
// output is either an inaccessible page or junk that must stay.
func checkOutput[T comparable](p *placement, want []T, junk T, write func(out []T)) error {
	spare := 0
	if p == nil {
		spare = 9
	}
	out := placed(p, outputRegion, slices.Repeat([]T{junk}, len(want)+spare))
	write(out)
	if err := sameElements(out[len(want):], slices.Repeat([]T{junk}, spare)); err != nil {
		return fmt.Errorf("past the output: %w", err)
	}
	return sameElements(out[:len(want)], want)
}

// checkCall makes one call. f must be writable if the call adds.
func checkCall(f readable, c call, b sample, want []bool, p *placement) (err error) {
	positions, bitmap := make([]uint32, 1, 1+len(want)), make([]byte, (len(want)+7)/8)
	positions[0] = math.MaxUint32 // Select must keep what dst had.
	for i, hit := range want {
		if hit {
			positions = append(positions, uint32(i))
			bitmap[i/8] |= 1 << (i % 8)
		}
	}
	hits, junk := len(positions)-1, len(want)%3 != 0
	w, _ := f.(writable)
	switch c {
	case callBools:
		err = checkOutput(p, want, junk, func(out []bool) { hits = f.MayContainBatch(b.keys, out) })
	case callBitmap:
		err = checkOutput(p, bitmap, 0xff, func(out []byte) { hits = f.MayContainBitmap(b.keys, out) })
	case callSelect:
		err = checkOutput(p, positions, math.MaxUint32, func(out []uint32) { hits = len(f.Select(out[:1], b.keys)) - 1 })
	case callTestAndAdd:
		err = checkOutput(p, want, junk, func(out []bool) { hits = w.TestAndAddBatch(b.keys, out) })
	case callAdd:
		w.AddBatch(b.keys)
	case callQueryEach:
		err = sameElements(eachKey(b, f.MayContain, f.MayContainString, f.MayContainUint64, f.MayContainHash), want)
	case callTestAndAddEach:
		err = sameElements(eachKey(b, w.TestAndAdd, w.TestAndAddString, w.TestAndAddUint64, w.TestAndAddHash), want)
	default:
		eachKey(b, answerless(w.Add), answerless(w.AddString), answerless(w.AddUint64), answerless(w.AddHash))
	}
	if err == nil && hits != len(positions)-1 {
		return fmt.Errorf("%d hits, want %d", hits, len(positions)-1)
	}
	return err
}

// eachKey gives the keys to the four variants of a single-key method in turn.
func eachKey(b sample, byBytes func([]byte) bool, byString func(string) bool, byInt, byHash func(uint64) bool) []bool {
	got := make([]bool, len(b.hashes))
	for i, hash := range b.hashes {
		switch {
		case b.raw == nil || i%4 == 3:
			got[i] = byHash(hash)
		case i%4 == 2:
			got[i] = byString(string(b.raw[i]))
		case i%4 == 0 && len(b.raw[i]) == 8:
			got[i] = byInt(binary.LittleEndian.Uint64(b.raw[i]))
		default:
			got[i] = byBytes(b.raw[i])
		}
	}
	return got
}

func answerless[T any](add func(T)) func(T) bool {
	return func(key T) bool { add(key); return false }
}

// checkHashing compares Keys.Hash, and if asked Keys.Combine, with zeebo/xxh3.
func checkHashing(t *testing.T, s *sampler, form keyForm, n int, combine bool) {
	const earlier = 0xfedcba9876543210
	b := s.draw(form, n)
	var first, combined []uint64
	if combine {
		first, combined = make([]uint64, n), make([]uint64, n)
		for i, hash := range b.hashes {
			if first[i] = earlier * (hash + uint64(i)); b.raw != nil {
				combined[i] = reference.Combine(first[i], b.raw[i])
			} else {
				combined[i] = new(reference.Filter).Hash(append(reference.IntKey(first[i]), reference.IntKey(hash)...))
			}
		}
	}
	for kernel := range kerneltest.All() {
		method := "Hash"
		err := caught(func() error {
			err := checkOutput(s.place, b.hashes, earlier, func(out []uint64) { b.keys.Hash(out, s.seed) })
			if err != nil || !combine {
				return err
			}
			method = "Combine"
			return checkOutput(s.place, combined, earlier, func(out []uint64) { copy(out, first); b.keys.Combine(out) })
		})
		if err != nil || b.keys.Len() != n {
			t.Fatalf("%s: %s of %d %s (Len %d), seed %#x: %v", kernel, method, n, b.name, b.keys.Len(), s.seed, err)
		}
	}
}

// fuzzedForm turns three bytes into a form of any lengths, width or stride.
func fuzzedForm(kind, a, b byte) keyForm {
	switch kind %= 10; kind {
	case 0, 1, 2, 3:
		return variableForms(int(a), min(int(a)+2*int(b), longestKey))[kind]
	case 4:
		return fixedForm(1 + int(a))
	case 5:
		return stridedForm(int(b%8), 1+int(a), 1+int(a)+int(b%8+b/8))
	case 6:
		return hashForm
	default:
		return typedForms[int(a)%len(typedForms)]
	}
}

// fuzzedPool returns a pool in which half the keys are cut from data.
func fuzzedPool(data []byte) []byte {
	return slices.Concat(bytes.Repeat(data, 2048/max(len(data), 1)), keyPool[:2048])
}

// FuzzOperations runs a script of calls. A step is six bytes: the call, the form
// and the number of keys. A count's top bit reuses the last batch.
func FuzzOperations(f *testing.F) {
	rng := seeded(4)
	for i := range effort(160, 16) {
		script := noise(rng, 6*10, 1)
		for step := range slices.Chunk(script, 6) {
			count := edgeCounts[rng.IntN(effort(len(edgeCounts), 17))]
			binary.LittleEndian.PutUint16(step[4:], uint16(count|rng.IntN(3)/2<<15))
		}
		blocks := []uint16{1, 2, 3, 64, 255, 1000, 4097, farBlocks, 40}[i%9]
		f.Add(testSeeds[i%len(testSeeds)], blocks-1, uint8(i), uint8(i/2), i%5 == 0, script, noise(rng, i, 1+i%4))
	}
	f.Fuzz(func(t *testing.T, seed uint64, blocks uint16, rounds, density uint8, shared bool, script, data []byte) {
		tr := newTrial(t, 1+int(blocks), 1+int(rounds%8), seed, shared)
		tr.pool = fuzzedPool(data)
		tr.fill(int(density % 8))
		b := tr.draw(hashForm, 0)
		for step := range slices.Chunk(script[:min(len(script)/6, 16)*6], 6) {
			if count := binary.LittleEndian.Uint16(step[4:]); count < 1<<15 {
				b = tr.draw(fuzzedForm(step[1], step[2], step[3]), int(count%2200))
			}
			tr.apply(b, call(step[0])%callKinds)
		}
		tr.checkBits("the script")
	})
}

func FuzzHashing(f *testing.F) {
	for i, class := range lengthClasses {
		for kind := range byte(effort(8, 1)) {
			f.Add(testSeeds[i%len(testSeeds)], kind+byte(i), byte(class[0]), byte((class[1]-class[0])/2), uint16(60+7*i), []byte{kind, 0xff})
		}
	}
	f.Fuzz(func(t *testing.T, seed uint64, kind, a, b byte, count uint16, data []byte) {
		s := newSampler(seed, 1)
		s.pool = fuzzedPool(data)
		checkHashing(t, s, fuzzedForm(kind, a, b), int(count%2200), true)
	})
}

func TestHashingAtEveryLength(t *testing.T) {
	for i, seed := range effort(testSeeds, testSeeds[5:]) {
		s := newSampler(seed, 1)
		for length := range longestKey + 1 {
			forms := variableForms(length, length)
			if length > 0 {
				forms = append(forms, fixedForm(length), stridedForm(i, length, length+i+length%3))
			}
			for _, form := range forms {
				checkHashing(t, s, form, effort(75, 9), !testing.Short())
			}
			if key := s.cut(length); Hash(key, seed) != (&reference.Filter{Seed: seed}).Hash(key) {
				t.Errorf("Hash(%x, %#x) is not XXH3", key, seed)
			}
		}
	}
}

func TestHashingAtEverySeed(t *testing.T) {
	for _, seed := range testSeeds {
		s := newSampler(seed, 1)
		for _, form := range everyForm {
			checkHashing(t, s, form, effort(2100, 41), true)
		}
		for _, class := range lengthClasses {
			for _, form := range variableForms(class[0], class[1]) {
				checkHashing(t, s, form, effort(2100, 41), !testing.Short())
			}
		}
	}
}

// In a roomy filter only a few keys of a piece pass the first round, and some of
// those fail a later one.
func TestFewSurvivors(t *testing.T) {
	for _, form := range []keyForm{intForm[int64](), fixedForm(13), hashForm} {
		tr := newTrial(t, 61, 2, 3, false)
		tr.fill(1)
		b := tr.draw(form, 2100)
		tr.apply(sample{keys: Hashes(b.hashes[2040:2051]), hashes: b.hashes[2040:2051]}, callAdd)
		tr.apply(b, callBools, callBitmap, callSelect)
	}
}

func TestCallsAtEveryShape(t *testing.T) {
	turn := 0
	for rounds := 1; rounds <= 8; rounds++ {
		for _, blocks := range effort([]int{1, 2, 3, 7, 64, 255, 1021, 4096, farBlocks, 1<<16 + 1}, []int{1, 255, farBlocks}) {
			for _, shared := range effort([]bool{false, true}, []bool{turn%4 == 3}) {
				turn++
				tr := newTrial(t, blocks, rounds, testSeeds[turn%len(testSeeds)], shared)
				for i, n := range effort(edgeCounts, []int{5, 20, 70 + 500/(rounds*rounds)}) {
					if blocks < farBlocks || i == 0 {
						tr.fill(halfDensity(rounds) * ((turn + i) % 3) / 2)
					}
					tr.applyAll(everyForm[(turn+i)%len(everyForm)], n)
					b := tr.draw([]keyForm{hashForm, intForm[int64](), everyForm[turn%len(everyForm)]}[i%3], min(n, 24))
					tr.apply(b, callQueryEach, []call{callAddEach, callTestAndAddEach}[(turn+i)%2])
					tr.apply(b, callQueryEach, callBools)
				}
				tr.checkBits("all calls")
			}
		}
	}
}
