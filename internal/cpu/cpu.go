// Package cpu chooses the tier of kernels that this process runs.
package cpu

// A Tier is the kernels for one instruction set. A CPU that runs one also runs
// those before it.
type Tier uint8

// The tiers, slowest first.
const (
	Generic Tier = iota
	AVX2
	AVX512 // with F, DQ, BW and VL
	VBMI   // AVX-512 with VBMI and VPOPCNTDQ too
)

// Best is the fastest tier that the build, the CPU and GODEBUG allow.
var Best = detect()

// Active is the tier in use. Only tests and benchmarks change it, never to
// one above Best, and never while a filter is in use.
var Active = Best

func (t Tier) String() string { return [...]string{"generic", "avx2", "avx512", "vbmi"}[t] }
