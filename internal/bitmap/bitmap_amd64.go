//go:build !purego

package bitmap

import (
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/race"
)

// expandAVX2 assumes that out is one or more whole vectors, and that b has a bit for each bool.
//
//go:noescape
func expandAVX2(out []bool, b []byte)

// expandVectors begins Expand, and returns how far it got.
func expandVectors(out []bool, b []byte) int {
	const vectorBytes = 32
	whole := len(out) &^ (vectorBytes - 1)
	if whole == 0 || cpu.Active == cpu.Generic {
		return 0
	}
	race.Write(out)
	expandAVX2(out[:whole], b[:whole/8])
	return whole
}
