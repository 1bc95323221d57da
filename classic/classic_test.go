package classic

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/memory"
)

func identity(n uint64) uint64 { return n }

func TestEachHashIsTakenModuloTheBits(t *testing.T) {
	for _, bits := range []uint64{1, 17, 63, 64, 65, 1024} {
		for _, hash := range []uint64{0, bits - 1, bits, 1<<32 + 5, 1 << 63, math.MaxUint64} {
			f, err := New([]func(uint64) uint64{identity}, WithBits(int(bits)))
			if err != nil {
				t.Fatal(err)
			}
			if !f.IsEmpty() || f.MayContain(hash) {
				t.Fatalf("a new filter of %d bits is not empty", bits)
			}
			f.Add(hash)
			want := []byte(strings.Repeat("0", int(bits)))
			want[hash%bits] = '1'
			if f.String() != string(want) || f.IsEmpty() || !f.MayContain(hash) {
				t.Errorf("hash %d in %d bits gave %s, want bit %d alone", hash, bits, f, hash%bits)
			}
		}
	}
}

func TestSeedsSetOneBitEachOf1024(t *testing.T) {
	seeds := []uint64{1, 100, 1024}
	f, err := NewSeeded(func(n, seed uint64) uint64 { return n + seed }, seeds)
	if err != nil {
		t.Fatal(err)
	}
	clear(seeds) // The filter must not depend on the caller's slice.
	f.Add(5)
	want := []byte(strings.Repeat("0", 1024))
	want[5], want[6], want[105] = '1', '1', '1'
	if f.String() != string(want) || len(f.words) != 16 {
		t.Errorf("got %s in %d words, want bits 5, 6 and 105 in 16", f, len(f.words))
	}
}

func TestChangingTheListOfHashesLosesNothing(t *testing.T) {
	hashes := []func(string) uint64{DJB2}
	f, err := New(hashes)
	if err != nil {
		t.Fatal(err)
	}
	f.Add("apple")
	hashes[0] = SDBM
	if !f.MayContain("apple") {
		t.Error("the element is gone")
	}
}

func TestStringHashes(t *testing.T) {
	for _, s := range []string{"", "a", "Hello world!", "naïve \xff", strings.Repeat("wraps", 20)} {
		// The shift-and-add forms in which the two are usually given.
		djb2, sdbm := uint64(5381), uint64(0)
		for _, c := range []byte(s) {
			djb2 = djb2<<5 + djb2 + uint64(c)
			sdbm = uint64(c) + sdbm<<6 + sdbm<<16 - sdbm
		}
		if DJB2(s) != djb2 || SDBM(s) != sdbm {
			t.Errorf("%q: got %d and %d, want %d and %d", s, DJB2(s), SDBM(s), djb2, sdbm)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestBadConfiguration(t *testing.T) {
	one := []func(string) uint64{DJB2}
	check := func(err, want error, cause string) {
		t.Helper()
		if !errors.Is(err, want) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q with %q", err, want, cause)
		}
	}
	check(errorOf(New[string](nil)), bloom.ErrConfig, "no hash functions")
	check(errorOf(New(append(one, nil))), bloom.ErrConfig, "function 1 is nil")
	check(errorOf(New(one, WithBits(0))), bloom.ErrConfig, "bits 0")
	check(errorOf(New(one, WithBits(-1))), bloom.ErrConfig, "bits -1")
	check(errorOf(NewSeeded(bloom.Hash, nil)), bloom.ErrConfig, "no seeds")
	check(errorOf(NewSeeded[string](nil, []uint64{1})), bloom.ErrConfig, "nil")
	check(errorOf(NewSeeded(bloom.Hash, []uint64{1}, WithBits(0))), bloom.ErrConfig, "bits 0")
	check(errorOf(NewForRate[string](nil, 10, 0.01)), bloom.ErrConfig, "nil")
	check(errorOf(NewForRate(bloom.Hash, -1, 0.01)), bloom.ErrConfig, "capacity -1")
	check(errorOf(NewForRate(bloom.Hash, math.MaxInt, 0.01)), bloom.ErrTooLarge, "limit")
	for _, rate := range []float64{0, 1, -0.5, 5, math.NaN(), math.Inf(1)} {
		check(errorOf(NewForRate(bloom.Hash, 10, rate)), bloom.ErrConfig, "rate")
	}
	if maxBits < math.MaxInt {
		check(errorOf(New(one, WithBits(math.MaxInt))), bloom.ErrTooLarge, "limit")
	}
}

func TestMemoryLimit(t *testing.T) {
	defer memory.SetLimit(128)()
	hashes := []func(uint64) uint64{identity}
	if _, err := New(hashes, WithBits(1024)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := New(hashes, WithBits(1025)); !errors.Is(err, bloom.ErrTooLarge) {
		t.Errorf("New past the limit: %v", err)
	}
	if _, err := NewForRate(bloom.Hash, 1000, 0.01); !errors.Is(err, bloom.ErrTooLarge) {
		t.Errorf("NewForRate past the limit: %v", err)
	}
}
