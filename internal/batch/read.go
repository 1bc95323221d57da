package batch

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

// Reading a piece's keys out of each form. Offsets and views are checked at each
// use, because the caller may refill them between calls.

// AreWords reports whether the keys are hashes or 64-bit integers.
func (k *Keys) AreWords() bool {
	return k.packed == pack(FormHashes, 0) || k.packed == pack(FormInts, 8)
}

// Words returns a piece of hashes or integers as 64-bit values: in scratch,
// unless the caller holds them so.
func (k *Keys) Words(p Piece, scratch []uint64) []uint64 {
	if k.AreWords() && p.rows == nil {
		return elements[uint64](k)[p.Start:][:p.Len]
	}
	switch out := scratch[:p.Len]; intType(k.extent()) {
	case 1:
		return widen(out, elements[uint8](k), p)
	case 2:
		return widen(out, elements[uint16](k), p)
	case 4:
		return widen(out, elements[uint32](k), p)
	case 1 + signed:
		return widen(out, elements[int8](k), p)
	case 2 + signed:
		return widen(out, elements[int16](k), p)
	case 4 + signed:
		return widen(out, elements[int32](k), p)
	default:
		return widen(out, elements[uint64](k), p)
	}
}

func widen[T Integer](out []uint64, keys []T, p Piece) []uint64 {
	if p.rows != nil {
		for i, row := range p.Rows()[:len(out)] {
			out[i] = uint64(keys[CheckRow(row, len(keys))])
		}
		return out
	}
	for i, key := range keys[p.Start:][:len(out)] {
		out[i] = uint64(key)
	}
	return out
}

// Width returns the size of a fixed-width key.
func (k *Keys) Width() int { return int(uintptr(k.data)-uintptr(k.first)) + 1 }

// Stride returns the distance between fixed-width keys.
func (k *Keys) Stride() int { return k.extent() }

// Records returns the bytes from the start of fixed-width key start to the end
// of the last of n.
func (k *Keys) Records(start, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(k.first, start*k.Stride())), (n-1)*k.Stride()+k.Width())
}

// field returns the bytes of a fixed-width key.
func (k *Keys) field(row uint) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(k.first, row*uint(k.Stride()))), k.Width())
}

// gatherFields copies the fixed-width keys at those rows, of 4 to 16 bytes, to
// the starts of the slots.
func (k *Keys) gatherFields(slots [][16]byte, rows []uint32) {
	slots = slots[:len(rows)]
	first, count, stride, width := k.first, k.count, uint(k.Stride()), k.Width()
	if race.Enabled {
		for i, row := range rows {
			copy(slots[i][:], k.field(CheckRow(row, count)))
		}
		return
	}
	for i, row := range rows {
		from, to := unsafe.Add(first, CheckRow(row, count)*stride), unsafe.Pointer(&slots[i])
		if width >= 8 {
			copyEnds[[8]byte](to, from, width-8)
		} else {
			copyEnds[[4]byte](to, from, width-4)
		}
	}
}

// copyEnds copies a key as two parts that may overlap, of which the second is at last.
func copyEnds[T [4]byte | [8]byte](to, from unsafe.Pointer, last int) {
	front, back := *(*T)(from), *(*T)(unsafe.Add(from, last))
	*(*T)(to), *(*T)(unsafe.Add(to, last)) = front, back
}

// indexed returns the data that offsets index.
func (k *Keys) indexed() []byte { return unsafe.Slice((*byte)(k.data), k.extent()) }

// checkedOffsets returns the offsets of n keys from start.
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

// A Span is the bytes of up to SpanKeys keys. They are the caller's, and may
// change once its call has returned.
type Span [layout.SpanKeys]string

// Bytes returns the bytes of the keys of a piece no longer than a span, in any
// form but hashes and integers.
//
// It returns the span as a value. Stored through a pointer, the caller's keys
// would escape to the heap.
func (k *Keys) Bytes(p Piece) (span Span) {
	rows := p.Rows()
	rowOf := func(i int) uint {
		if rows != nil {
			return CheckRow(rows[i], k.count)
		}
		return uint(p.Start + i)
	}
	switch k.Form() {
	case FormStrings:
		keys := elements[string](k)
		for i := range span[:p.Len] {
			span[i] = keys[rowOf(i)]
		}
	case FormSlices:
		keys := elements[[]byte](k)
		for i := range span[:p.Len] {
			span[i] = borrowed(keys[rowOf(i)])
		}
	case FormFixed:
		for i := range span[:p.Len] {
			span[i] = borrowed(k.field(rowOf(i)))
		}
	case FormOffsets32:
		data, offsets := k.indexed(), unsafe.Slice((*int32)(k.first), k.count+1)
		for i := range span[:p.Len] {
			row := rowOf(i)
			from, to := offsets[row], offsets[row+1]
			if from < 0 || from > to || int(to) > len(data) {
				checkedOffsets[int32](k, int(row), 1)
			}
			span[i] = borrowed(data[from:to])
		}
	case FormOffsets64:
		data, offsets := k.indexed(), unsafe.Slice((*int64)(k.first), k.count+1)
		for i := range span[:p.Len] {
			row := rowOf(i)
			from, to := offsets[row], offsets[row+1]
			if from < 0 || from > to || to > int64(len(data)) {
				checkedOffsets[int64](k, int(row), 1)
			}
			span[i] = borrowed(data[from:to])
		}
	default:
		views, buffers := elements[view](k), unsafe.Slice((*[]byte)(k.data), k.extent())
		for i := range span[:p.Len] {
			row := rowOf(i)
			v := &views[row]
			length, buffer, offset := v.field(0), v.field(2), v.field(3)
			switch {
			case length <= longestInline:
				span[i] = borrowed(v[4:][:length])
			case buffer < uint64(len(buffers)) && offset+length <= uint64(len(buffers[buffer])) && offset|length <= math.MaxInt32:
				span[i] = borrowed(buffers[buffer][offset:][:length])
			default:
				v.panicOutside(row, buffers)
			}
		}
	}
	return span
}

func borrowed(key []byte) string {
	race.Read(key)
	return unsafe.String(unsafe.SliceData(key), len(key))
}

// A view is four signed numbers: a length, then either the string itself or its
// prefix, its buffer and its offset there.
type view [viewBytes]byte

const longestInline = 12

// field returns a number of the view, which is above MaxInt32 if it is negative.
func (v *view) field(i int) uint64 { return uint64(binary.NativeEndian.Uint32(v[4*i:])) }

func (v *view) panicOutside(row uint, buffers [][]byte) {
	length, buffer, offset := int32(v.field(0)), int32(v.field(2)), int32(v.field(3))
	if length >= 0 && buffer >= 0 && int(buffer) < len(buffers) {
		panic(fmt.Sprintf("bloom: StringViews: row %d has %d bytes at offset %d, outside buffer %d of %d bytes",
			row, length, offset, buffer, len(buffers[buffer])))
	}
	panic(fmt.Sprintf("bloom: StringViews: row %d has %d bytes in buffer %d, outside the %d buffers", row, length, buffer, len(buffers)))
}
