package bloom

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/bloom/bloom/internal/race"
)

// writable is the key methods that Filter and SyncFilter share.
type writable interface {
	readable
	Add(key []byte)
	AddString(key string)
	AddUint64(key uint64)
	AddHash(hash uint64)
	TestAndAdd(key []byte) bool
	TestAndAddString(key string) bool
	TestAndAddUint64(key uint64) bool
	TestAndAddHash(hash uint64) bool
	AddBatch(keys Keys)
	TestAndAddBatch(keys Keys, out []bool) int
}

// readable is the methods that every kind of filter has.
type readable interface {
	MayContain(key []byte) bool
	MayContainString(key string) bool
	MayContainUint64(key uint64) bool
	MayContainHash(hash uint64) bool
	MayContainBatch(keys Keys, out []bool) int
	MayContainBitmap(keys Keys, out []byte) int
	Select(dst []uint32, keys Keys) []uint32
	Seed() uint64
	SizeBytes() int64
	Plan() Plan
	EstimatedRate() float64
	EstimatedKeys() (int64, bool)
}

// must is for a call that only sets a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// effort returns full, or short under -short.
func effort[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

func planOfShape(blocks, rounds int) Plan {
	return Plan{Capacity: 10 * int64(blocks), Rate: 0.01, Bytes: 64 * int64(blocks), Rounds: rounds}
}

func shaped(blocks, rounds int, seed uint64) *Filter {
	return must(planOfShape(blocks, rounds).New(WithSeed(seed)))
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x5eed)) }

// noise returns n random bytes, of which all but one bit in 2^density are set.
func noise(rng *rand.Rand, n, density int) []byte {
	b := make([]byte, 0, n+8)
	for len(b) < n {
		var word uint64
		for range density {
			word |= rng.Uint64()
		}
		b = binary.LittleEndian.AppendUint64(b, word)
	}
	return b[:n]
}

// sequence returns the n integers from first.
func sequence(first uint64, n int) []uint64 {
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = first + uint64(i)
	}
	return keys
}

// filled returns a filter that holds the integers below its capacity.
func filled(capacity int, rate float64, opts ...Option) *Filter {
	f := must(New(capacity, rate, opts...))
	f.AddBatch(Ints(sequence(0, capacity)))
	return f
}

func hitsOf(f readable, keys []uint64) int {
	return f.MayContainBatch(Ints(keys), make([]bool, len(keys)))
}

func errorOf[T any](_ T, err error) error { return err }

// wantError checks that err is of that kind and no other, and has the words.
func wantError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	for _, other := range []error{kind, ErrConfig, ErrTooLarge, ErrMismatch, ErrNotFilter, ErrVersion, ErrDamaged} {
		if errors.Is(err, other) != errors.Is(kind, other) {
			t.Fatalf("got error %q, want only %q", err, kind)
		}
	}
	wantWords(t, err, words)
}

func wantPanic(t *testing.T, f func(), words ...string) {
	t.Helper()
	wantWords(t, caught(func() error { f(); return nil }), append(words, "panic: bloom: "))
}

func wantWords(t *testing.T, err error, words []string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %q, want it to say %q", err, word)
		}
	}
}

// allocated returns the bytes that f takes from the heap, freed or not.
func allocated(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// needMemory skips a test of a large filter where it would be slow or not fit.
func needMemory(t *testing.T, size int64) {
	if testing.Short() || race.Enabled {
		t.Skip("too large for -short and -race")
	}
	if err := checkMemory(2 * size); err != nil {
		t.Skip(err)
	}
	t.Cleanup(debug.FreeOSMemory)
}
