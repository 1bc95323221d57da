// Package cpu chooses the kernel that this process runs.
package cpu

// Kernel is a family of routines for one instruction set. A CPU that runs one
// also runs those before it.
type Kernel uint8

// The kernels, slowest first.
const (
	Generic Kernel = iota
	AVX2
	AVX512
)

// Best is the fastest kernel that the build, the CPU and GODEBUG allow.
var Best = detect()

// Active is the kernel in use. Only tests and benchmarks change it, never to
// one above Best, and never while a filter is in use.
var Active = Best

func (k Kernel) String() string { return [...]string{"generic", "avx2", "avx512"}[k] }
