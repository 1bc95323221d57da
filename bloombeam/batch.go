package bloombeam

import (
	"fmt"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/layout"
)

// batchBytes ends a batch of long keys early.
const batchBytes = 1 << 20

// checkKey accepts the types that a batch takes.
func checkKey(key beam.FullType) error {
	t := key.Type()
	zero := reflect.Zero(t)
	if zero.CanInt() || zero.CanUint() || t.Kind() == reflect.String || t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
		return nil
	}
	return fmt.Errorf("%w: a key is a string, a byte slice or an integer, not %v", bloom.ErrConfig, key)
}

// A batch collects copies of keys, all of one type.
type batch struct {
	ints    []uint64
	data    []byte
	offsets []int64 // of the keys in data, and of its end
}

func (b *batch) reset() { b.ints, b.data, b.offsets = b.ints[:0], b.data[:0], append(b.offsets[:0], 0) }

func (b *batch) add(key any) {
	switch v := reflect.ValueOf(key); {
	case v.CanInt():
		b.ints = append(b.ints, uint64(v.Int()))
	case v.CanUint():
		b.ints = append(b.ints, v.Uint())
	case v.Kind() == reflect.String:
		b.data = append(b.data, v.String()...)
		b.offsets = append(b.offsets, int64(len(b.data)))
	default:
		b.data = append(b.data, v.Bytes()...)
		b.offsets = append(b.offsets, int64(len(b.data)))
	}
}

func (b *batch) full() bool {
	return len(b.ints)+len(b.offsets) > layout.PieceKeys || len(b.data) >= batchBytes
}

func (b *batch) keys() bloom.Keys {
	if len(b.ints) > 0 {
		return bloom.Ints(b.ints)
	}
	return bloom.Offsets(b.data, b.offsets)
}
