//go:build !amd64 || purego

package cpu

func detect() Tier { return Generic }

// NearBytes returns how much data stays so close to a core that prefetching it
// only costs: half of a usual second-level cache.
func NearBytes() int { return 256 << 10 }
