package interop

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/bloom/bloom"
)

func viewsOf(a arrow.Array) bloom.Keys {
	var buffers [][]byte
	for _, buffer := range a.Data().Buffers()[2:] {
		buffers = append(buffers, buffer.Bytes())
	}
	return bloom.StringViews(a.Data().Buffers()[1].Bytes()[16*a.Data().Offset():][:16*a.Len()], buffers)
}

func TestArrowStringViews(t *testing.T) {
	mostBuffers := 0
	eachTrial(func(rng *rand.Rand, keys [][]byte) {
		builder, withNulls := array.NewStringViewBuilder(memory.DefaultAllocator), rng.IntN(2) == 0
		builder.SetBlockSize(1024)
		f := must(bloom.New(len(keys), 0.01, bloom.WithSeed(rng.Uint64())))
		for _, key := range keys {
			if builder.Append(string(key)); rng.IntN(2) == 0 {
				f.Add(key)
			}
			if withNulls && rng.IntN(5) == 0 {
				builder.AppendNull()
			}
		}
		whole := builder.NewStringViewArray()
		mostBuffers = max(mostBuffers, len(whole.Data().Buffers())-2)
		from := rng.IntN(whole.Len())
		to := from + rng.IntN(whole.Len()-from+1)
		sliced := array.NewSlice(whole, int64(from), int64(to)).(*array.StringView)
		checkViews(t, f, whole, viewsOf(whole))
		checkViews(t, f, sliced, viewsOf(sliced))
		checkViews(t, f, sliced, viewsOf(whole).Slice(from, to))
	})
	if mostBuffers < 3 {
		t.Errorf("no array had more than %d buffers", mostBuffers)
	}
}

// checkViews compares what a filter says of keys with what it says of the array's strings.
func checkViews(t *testing.T, f *bloom.Filter, a *array.StringView, keys bloom.Keys) {
	t.Helper()
	var valid, want []uint32
	for row := range a.Len() {
		if a.IsValid(row) {
			if valid = append(valid, uint32(row)); f.MayContainString(a.Value(row)) {
				want = append(want, uint32(row))
			}
		}
	}
	if keys.Len() != a.Len() || !slices.Equal(f.Refine(valid, keys), want) || a.NullN() == 0 && !slices.Equal(f.Select(nil, keys), want) {
		t.Fatalf("%d views at offset %d, %d of them null: the answers differ", a.Len(), a.Data().Offset(), a.NullN())
	}
}
