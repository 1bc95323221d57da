//go:build !linux

package memory

import "math"

func installed() uint64 { return math.MaxUint64 }

// AdviseHugePages does nothing: only Linux has transparent huge pages to ask for.
func AdviseHugePages([]byte) {}
