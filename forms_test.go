package bloom

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/bloom/bloom/internal/guard"
	"github.com/bloom/bloom/internal/reference"
)

// This file makes random batches of keys in every form, for the other tests.

const longestKey = 300

// A sample is a batch, and what the oracle says of it.
type sample struct {
	name   string
	keys   Keys
	raw    [][]byte // the bytes of each key; nil for Hashes
	hashes []uint64
}

// A keyForm is one way to hold keys.
type keyForm struct {
	name     string
	key      func(s *sampler) []byte
	describe func(keys [][]byte, p *placement) Keys // may swap a key for another of its length
}

// A sampler draws keys for a filter of some seed and number of blocks.
type sampler struct {
	rng    *rand.Rand
	pool   []byte // keys are cut from it
	seed   uint64
	blocks uint64
	place  *placement
}

// keyPool has runs of extreme bytes among the random ones, to provoke carries.
var keyPool = slices.Concat(noise(seeded(1), 1<<15, 1), make([]byte, 400), bytes.Repeat([]byte{0xff}, 400),
	bytes.Repeat([]byte{0x80}, 200), noise(seeded(2), 1000, 5), noise(seeded(3), 1000, 1))

func newSampler(seed uint64, blocks int) *sampler {
	return &sampler{rng: seeded(seed + uint64(blocks)), pool: keyPool, seed: seed, blocks: uint64(blocks)}
}

func (s *sampler) cut(length int) []byte {
	return s.pool[s.rng.IntN(len(s.pool)-length):][:length:length]
}

// draw returns n keys, of which one in eight repeats a recent one.
func (s *sampler) draw(form keyForm, n int) sample {
	b := sample{name: form.name, raw: make([][]byte, n), hashes: make([]uint64, n)}
	for i := range b.raw {
		if back := 1 + s.rng.IntN(96); back <= min(i, 12) {
			b.raw[i] = b.raw[i-back]
		} else {
			b.raw[i] = form.key(s)
		}
	}
	b.keys = form.describe(b.raw, s.place)
	for i, key := range b.raw {
		if form.name == hashForm.name {
			b.hashes[i], b.raw = binary.LittleEndian.Uint64(key), nil
		} else {
			b.hashes[i] = xxh3.HashSeed(key, s.seed)
		}
	}
	return b
}

// edgeHash returns a hash whose first round falls in the first block, in the
// last, or next to a border between two, where a lost carry picks the wrong one.
func (s *sampler) edgeHash() uint64 {
	const multiplier = 0xd1342543de82ef95
	inverse := uint64(multiplier)
	for range 5 {
		inverse *= 2 - multiplier*inverse
	}
	var border uint64 // At 0, the hashes below it wrap around to the last block.
	if s.rng.IntN(2) == 0 {
		border, _ = bits.Div64(s.rng.Uint64N(s.blocks), 0, s.blocks)
	}
	distance := int64(s.rng.Uint64()) >> (32 + s.rng.IntN(32))
	return (border + uint64(distance)) * inverse
}

var hashForm = keyForm{
	name: "Hashes",
	key: func(s *sampler) []byte {
		if s.rng.IntN(4) == 0 {
			return reference.IntKey(s.edgeHash())
		}
		return reference.IntKey(s.rng.Uint64())
	},
	describe: func(keys [][]byte, p *placement) Keys { return Hashes(placed(p, keyRegion, integers[uint64](keys))) },
}

func integers[T Integer](keys [][]byte) []T {
	values := make([]T, len(keys))
	for i, key := range keys {
		values[i] = T(binary.LittleEndian.Uint64(key))
	}
	return values
}

func intForm[T Integer]() keyForm {
	return keyForm{
		name:     fmt.Sprintf("Ints[%T]", T(0)),
		key:      func(s *sampler) []byte { return reference.IntKey(uint64(T(binary.LittleEndian.Uint64(s.cut(8))))) },
		describe: func(keys [][]byte, p *placement) Keys { return Ints(placed(p, keyRegion, integers[T](keys))) },
	}
}

func arrayForm[T [4]byte | [16]byte | [20]byte | [32]byte]() keyForm {
	var zero T
	return keyForm{
		name: fmt.Sprintf("Arrays[%T]", zero),
		key:  func(s *sampler) []byte { return s.cut(len(zero)) },
		describe: func(keys [][]byte, p *placement) Keys {
			arrays := make([]T, len(keys))
			for i, key := range keys {
				arrays[i] = T(key)
			}
			return Arrays(placed(p, keyRegion, arrays))
		},
	}
}

func fixedForm(width int) keyForm {
	return keyForm{
		name: fmt.Sprintf("Fixed(%d)", width),
		key:  func(s *sampler) []byte { return s.cut(width) },
		describe: func(keys [][]byte, p *placement) Keys {
			return Fixed(placed(p, keyRegion, bytes.Join(keys, nil)), width)
		},
	}
}

// stridedForm cuts the last record right after its field.
func stridedForm(offset, width, stride int) keyForm {
	return keyForm{
		name: fmt.Sprintf("Strided(%d,%d,%d)", offset, width, stride),
		key:  func(s *sampler) []byte { return s.cut(width) },
		describe: func(keys [][]byte, p *placement) Keys {
			var data []byte
			if len(keys) > 0 {
				data = slices.Concat(keyPool[:offset], bytes.Join(keys, keyPool[:stride-width]))
			}
			return Strided(placed(p, keyRegion, data), offset, width, stride)
		},
	}
}

// variableForms returns the four forms whose keys may differ in length.
func variableForms(shortest, longest int) []keyForm {
	key := func(s *sampler) []byte { return s.cut(shortest + s.rng.IntN(longest-shortest+1)) }
	lengths := fmt.Sprintf("(%d-%d)", shortest, longest)
	return []keyForm{
		{"Strings" + lengths, key, func(keys [][]byte, p *placement) Keys {
			strs := make([]string, len(keys))
			for i, key := range p.isolate(keys) {
				strs[i] = unsafe.String(unsafe.SliceData(key), len(key))
			}
			return Strings(placed(p, keyRegion, strs))
		}},
		{"Slices" + lengths, key, func(keys [][]byte, p *placement) Keys { return Slices(placed(p, keyRegion, p.isolate(keys))) }},
		{"Offsets32" + lengths, key, describeOffsets[int32]},
		{"Offsets64" + lengths, key, describeOffsets[int64]},
	}
}

func describeOffsets[T int32 | int64](keys [][]byte, p *placement) Keys {
	var data []byte
	if p == nil { // A sliced array does not start at 0.
		data = slices.Clone(keyPool[:len(keys)%5])
	}
	offsets := append(make([]T, 0, len(keys)+1), T(len(data)))
	for _, key := range keys {
		offsets = append(offsets, offsets[len(offsets)-1]+T(len(key)))
	}
	return Offsets(placed(p, keyRegion, append(data, bytes.Join(keys, nil)...)), placed(p, offsetRegion, offsets))
}

type namedInt int32

var (
	typedForms = []keyForm{
		hashForm, intForm[uint64](), intForm[int64](), intForm[uint32](), intForm[int32](), intForm[uint16](),
		intForm[int16](), intForm[uint8](), intForm[int8](), intForm[uint](), intForm[int](), intForm[uintptr](),
		intForm[namedInt](), arrayForm[[4]byte](), arrayForm[[16]byte](), arrayForm[[20]byte](), arrayForm[[32]byte](),
	}
	everyForm = slices.Concat(typedForms, variableForms(0, 140), []keyForm{
		fixedForm(3), fixedForm(8), fixedForm(13), fixedForm(64), fixedForm(65), fixedForm(128), fixedForm(129),
		stridedForm(0, 4, 7), stridedForm(26, 12, 64), stridedForm(1, 33, 40),
	})

	// lengthClasses are the ranges in which XXH3 takes one path, and some mixes.
	lengthClasses = [][2]int{
		{0, 3}, {4, 8}, {9, 16}, {17, 32}, {33, 64}, {65, 96}, {97, 128}, {129, 240}, {241, longestKey},
		{4, 16}, {4, 128}, {0, longestKey},
	}
)

// A placement puts everything that a call is given against inaccessible pages.
// A nil one leaves it on the heap.
type placement struct {
	regions  [outputRegion + 1]guard.Region
	byLength [longestKey + 1][]byte
}

const (
	keyRegion = iota
	offsetRegion
	outputRegion
)

func newPlacement(t *testing.T, side guard.Side) *placement {
	p := new(placement)
	for i := range p.regions {
		p.regions[i] = guard.New(t, 1<<20, side)
	}
	for length := range p.byLength {
		p.byLength[length] = guard.Copy(guard.New(t, longestKey, side), keyPool[length:][:length])
	}
	return p
}

func placed[T any](p *placement, region int, s []T) []T {
	if p == nil {
		return s
	}
	return guard.Copy(p.regions[region], s)
}

// isolate swaps each key for one of its length that has a guard page of its own.
func (p *placement) isolate(keys [][]byte) [][]byte {
	if p != nil {
		for i, key := range keys {
			keys[i] = p.byLength[len(key)]
		}
	}
	return keys
}
