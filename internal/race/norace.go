//go:build !race

package race

// Enabled reports whether the race detector is on.
const Enabled = false

// Read reports a read of every element of s.
func Read[T any]([]T) {}

// Write reports a write of every element of s.
func Write[T any]([]T) {}
