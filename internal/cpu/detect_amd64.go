//go:build !purego

package cpu

import (
	"github.com/klauspost/cpuid/v2"
	syscpu "golang.org/x/sys/cpu"
)

// detect asks two sources and needs both to agree: cpuid ignores GODEBUG, while
// x/sys/cpu obeys it flag by flag and knows which systems save AVX-512 state.
func detect() Tier {
	x := &syscpu.X86
	avx2 := x.HasAVX && x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT &&
		cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT)
	avx512 := x.HasAVX512 && x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL &&
		cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL)
	vbmi := x.HasAVX512VBMI && x.HasAVX512VPOPCNTDQ && cpuid.CPU.Supports(cpuid.AVX512VBMI, cpuid.AVX512VPOPCNTDQ)
	switch {
	case avx2 && avx512 && vbmi:
		return VBMI
	case avx2 && avx512:
		return AVX512
	case avx2:
		return AVX2
	default:
		return Generic
	}
}

// NearBytes returns how much data stays so close to a core that prefetching it
// only costs: half of the second-level cache.
func NearBytes() int { return min(max(cpuid.CPU.Cache.L2/2, 128<<10), 1<<20) }
