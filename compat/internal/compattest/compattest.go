// Package compattest has the checks that suit every package under compat.
package compattest

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/memory"
)

// Filter is the shape that they share.
type Filter interface {
	Add(key []byte)
	MayContain(key []byte) bool
	MarshalBinary() ([]byte, error)
}

// Must is for a call that only sets a test up.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ErrorOf drops a call's result.
func ErrorOf[T any](_ T, err error) error { return err }

// WantError checks the kind of err, and that it names its cause.
func WantError(t *testing.T, err, kind error, cause string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q with %q", err, kind, cause)
	}
}

// WantMemoryChecked checks that a constructor and its parser work, and that both
// return ErrTooLarge when the system has less than 8 bytes to give.
func WantMemoryChecked[F encoding.BinaryMarshaler](t *testing.T, build func() (F, error), parse func([]byte) (F, error)) {
	t.Helper()
	data := Must(Must(build()).MarshalBinary())
	Must(parse(data))
	defer memory.SetLimit(7)()
	WantError(t, ErrorOf(build()), bloom.ErrTooLarge, "memory limit")
	WantError(t, ErrorOf(parse(data)), bloom.ErrTooLarge, "memory limit")
}

// Keys returns the keys of the small vectors: lengths from 0 to 33, with high bytes in every tail.
func Keys() (keys [][]byte) {
	for _, length := range []int{0, 1, 3, 4, 7, 11, 12, 15, 16, 33} {
		key := make([]byte, length)
		for i := range key {
			key[i] = byte(0xf1 - 29*i - length)
		}
		keys = append(keys, key)
	}
	return keys
}

// Fill adds the keys to f and returns it.
func Fill[F Filter](f F, keys [][]byte) F {
	for _, key := range keys {
		f.Add(key)
	}
	return f
}

// Same checks that built is stored as want, and that parsed, which was read from
// want, has all the keys and lacks some others.
func Same(t *testing.T, built, parsed Filter, keys [][]byte, want []byte) {
	t.Helper()
	for name, f := range map[string]Filter{"built": built, "parsed": parsed} {
		if got := Must(f.MarshalBinary()); !bytes.Equal(got, want) {
			t.Errorf("the %s filter is %.400x, want %.400x", name, got, want)
		}
	}
	for _, key := range keys {
		if !parsed.MayContain(key) {
			t.Errorf("key %x is gone", key)
		}
	}
	for i := 0; parsed.MayContain(fmt.Append(nil, "absent ", i)); i++ {
		if i == 1000 {
			t.Fatal("it passes every key")
		}
	}
}

// Fuzz checks that parse gives an error of a known kind, or a filter that keeps
// a new key, through storage too, and shares no memory with its input.
func Fuzz[F Filter](f *testing.F, parse func([]byte) (F, error), seeds ...[]byte) {
	for _, seed := range seeds {
		for _, length := range []int{0, 1, len(seed) / 2, len(seed) - 1, len(seed)} {
			f.Add(seed[:length], []byte("key"))
		}
	}
	f.Fuzz(func(t *testing.T, data, key []byte) {
		original := bytes.Clone(data)
		filter, err := parse(data)
		for _, kind := range []error{bloom.ErrDamaged, bloom.ErrNotFilter, bloom.ErrVersion, bloom.ErrTooLarge} {
			if errors.Is(err, kind) {
				return
			}
		}
		if err != nil {
			t.Fatalf("an error of no kind: %v", err)
		}
		filter.Add(key)
		if !filter.MayContain(key) || !Must(parse(Must(filter.MarshalBinary()))).MayContain(key) || !bytes.Equal(data, original) {
			t.Fatal("the key is gone, or the input has changed")
		}
	})
}
