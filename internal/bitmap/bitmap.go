// Package bitmap works on bits in bytes, lowest first: bit p has the value
// 1<<(p%8) in byte p/8.
package bitmap

import "math/bits"

// Get reports whether bit p is set.
func Get(b []byte, p uint64) bool { return b[p/8]>>(p%8)&1 != 0 }

// Set sets bit p.
func Set(b []byte, p uint64) { b[p/8] |= 1 << (p % 8) }

// Count returns the number of set bits.
func Count(b []byte) (count int) {
	for _, value := range b {
		count += bits.OnesCount8(value)
	}
	return count
}

// Or sets in dst the bits of src, which must be as long.
func Or(dst, src []byte) {
	for i, value := range src[:len(dst)] {
		dst[i] |= value
	}
}

var boolsOfByte = func() (table [256][8]bool) {
	for value := range table {
		for i := range 8 {
			table[value][i] = value>>i&1 != 0
		}
	}
	return table
}()

// Expand stores the first len(out) bits of b in out. It cannot be preempted, so
// out should be no more than a piece.
func Expand(out []bool, b []byte) {
	const longestBurst = 64 // A wide load of bytes that were only just stored would wait for them.
	done := 0
	if len(out) > longestBurst {
		done = expandVectors(out, b)
	}
	ExpandShort(out[done:], b[done/8:])
}

// ExpandShort is Expand for a few bools. It can be inlined.
func ExpandShort(out []bool, b []byte) {
	for ; len(out) >= 8; out, b = out[8:], b[1:] {
		*(*[8]bool)(out) = boolsOfByte[b[0]]
	}
	for i := range out {
		out[i] = boolsOfByte[b[0]][i]
	}
}
