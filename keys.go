package bloom

import (
	"fmt"
	"unsafe"

	"github.com/bloom/bloom/internal/layout"
)

// Keys describes a batch of keys in the caller's memory. It neither copies nor
// allocates, and each call that takes it reads that memory as it is then. The
// zero Keys has no keys.
//
// The form does not matter, only the bytes: a key added through [Strings] is
// found through [Offsets] or MayContain.
type Keys struct {
	// The compiler keeps up to four words in registers. It copies a larger
	// struct through memory, in a way that stalls each small batch.

	first  unsafe.Pointer // the first element of the caller's slice, or the first byte of a fixed-width key
	data   unsafe.Pointer // the bytes that offsets index, or the last byte of that fixed-width key
	count  int
	packed uint64 // the form, and above it the extent
}

type form uint8

const (
	formHashes form = iota
	formUnsigned
	formSigned
	formFixed
	formStrings
	formSlices
	formOffsets32
	formOffsets64

	formBits = 3
)

func pack(f form, extent int) uint64 { return uint64(extent)<<formBits | uint64(f) }

func (k *Keys) form() form { return form(k.packed % (1 << formBits)) }

// extent returns the size of an integer, the stride of fixed-width keys or the
// length of the data that offsets index.
func (k *Keys) extent() int { return int(k.packed >> formBits) }

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Ints describes integer keys. Each is its value as 8 little-endian bytes, so
// int8(-1) and int64(-1) are one key, and [Fixed] of width 4 is not Ints of int32.
func Ints[T Integer](keys []T) Keys {
	f := formUnsigned
	if ^T(0) < 0 {
		f = formSigned
	}
	return keysOf(keys, pack(f, int(unsafe.Sizeof(T(0)))))
}

// Strings describes the bytes of each string.
func Strings(keys []string) Keys { return keysOf(keys, pack(formStrings, 0)) }

// Slices describes the bytes of each slice.
func Slices(keys [][]byte) Keys { return keysOf(keys, pack(formSlices, 0)) }

// Hashes describes keys by their hashes under the filter's seed, from [Hash],
// [Keys.Hash] or [Keys.Combine]. It is not for IDs or other integers: use [Ints].
func Hashes(hashes []uint64) Keys { return keysOf(hashes, pack(formHashes, 0)) }

// Arrays describes the bytes of each array: addresses, UUIDs or digests.
func Arrays[T ~[4]byte | ~[16]byte | ~[20]byte | ~[32]byte](keys []T) Keys {
	var key T
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(keys))), len(keys)*len(key))
	return fixedKeys(data, len(keys), len(key), len(key))
}

// Fixed describes keys of width bytes that lie back to back. It panics unless
// width is positive and data is a whole number of keys.
func Fixed(data []byte, width int) Keys {
	if width < 1 {
		panic(fmt.Sprintf("bloom: Fixed: width %d must be 1 or more", width))
	}
	if len(data)%width != 0 {
		panic(fmt.Sprintf("bloom: Fixed: data of %d bytes is not a multiple of width %d", len(data), width))
	}
	return fixedKeys(data, len(data)/width, width, width)
}

// Strided describes a field of each record: the width bytes at offset in every
// record of stride bytes that starts inside data. Only the last record may be
// cut short. It panics if the field does not lie inside a record, or if data
// ends before the last record's field does.
func Strided(data []byte, offset, width, stride int) Keys {
	if offset < 0 || width < 1 || stride < width || offset > stride-width {
		panic(fmt.Sprintf("bloom: Strided: a field of width %d at offset %d does not lie inside a record of stride %d",
			width, offset, stride))
	}
	if len(data) == 0 {
		return Keys{}
	}
	last := (len(data) - 1) / stride
	if rest := len(data) - last*stride; rest < offset+width {
		panic(fmt.Sprintf("bloom: Strided: the last record of stride %d has %d bytes, too few for width %d at offset %d",
			stride, rest, width, offset))
	}
	return fixedKeys(data[offset:], last+1, width, stride)
}

// Offsets describes keys as Arrow stores strings: key i is
// data[offsets[i]:offsets[i+1]]. For a sliced Arrow array, data is its whole
// buffer. The call that takes the keys panics when it reaches an offset that
// goes backwards or leaves data, and may by then have added earlier keys.
func Offsets[T int32 | int64](data []byte, offsets []T) Keys {
	f := formOffsets64
	if unsafe.Sizeof(T(0)) == 4 {
		f = formOffsets32
	}
	return Keys{
		first: unsafe.Pointer(unsafe.SliceData(offsets)), data: unsafe.Pointer(unsafe.SliceData(data)),
		count: max(len(offsets)-1, 0), packed: pack(f, len(data)),
	}
}

// Len returns the number of keys.
func (k Keys) Len() int { return k.count }

func keysOf[T any](keys []T, packed uint64) Keys {
	return Keys{first: unsafe.Pointer(unsafe.SliceData(keys)), count: len(keys), packed: packed}
}

func fixedKeys(data []byte, count, width, stride int) Keys {
	if count == 0 {
		return Keys{}
	}
	// The stride of a lone key could be too large to pack, and does not matter.
	return Keys{
		first: unsafe.Pointer(&data[0]), data: unsafe.Pointer(&data[width-1]),
		count: count, packed: pack(formFixed, min(stride, len(data))),
	}
}

// pieceLen returns the number of keys in the piece that begins at start.
func (k *Keys) pieceLen(start int) int { return min(k.count-start, layout.PieceKeys) }

// width returns the size of a fixed-width key.
func (k *Keys) width() int { return int(uintptr(k.data)-uintptr(k.first)) + 1 }

// records returns the bytes from the start of fixed-width key start to the end
// of the last of n.
func (k *Keys) records(start, n int) (data []byte, width, stride int) {
	width, stride = k.width(), k.extent()
	return unsafe.Slice((*byte)(unsafe.Add(k.first, start*stride)), (n-1)*stride+width), width, stride
}

// indexed returns the data that offsets index.
func (k *Keys) indexed() []byte { return unsafe.Slice((*byte)(k.data), k.extent()) }

// elements returns the slice that k was made from, which must be a []T.
func elements[T any](k *Keys) []T { return unsafe.Slice((*T)(k.first), k.count) }

// checkedOffsets returns the offsets of n keys from start. They are checked at
// each use, because the caller may refill them between calls.
func checkedOffsets[T int32 | int64](k *Keys, start, n int) []T {
	offsets := unsafe.Slice((*T)(k.first), k.count+1)[start:][:n+1]
	size := k.extent()
	var previous T
	for i, offset := range offsets {
		if offset < previous || int64(offset) > int64(size) {
			panicOffset(start+i, int64(offset), int64(previous), size)
		}
		previous = offset
	}
	return offsets
}

func panicOffset(i int, offset, previous int64, size int) {
	if offset < 0 || offset > int64(size) {
		panic(fmt.Sprintf("bloom: Offsets: offsets[%d] is %d, outside the data of %d bytes", i, offset, size))
	}
	panic(fmt.Sprintf("bloom: Offsets: offsets[%d] goes backwards, from %d to %d", i, previous, offset))
}
