//go:build !purego

package batch

import (
	"github.com/bloom/bloom/internal/cpu"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/race"
)

// hashRowsAVX2 assumes 1 to PieceKeys rows with an element of out for each, and
// count keys of MinKernelKey to MaxKernelKey bytes from first. It stops at a row that
// is not one of them, and returns how many it hashed.
//
//go:noescape
func hashRowsAVX2(out []uint64, first *byte, rows []uint32, count, width, stride int, seed uint64) (done int)

func (k *Keys) hashRows(out []uint64, rows []uint32, seed uint64) {
	done, width := 0, k.Width()
	if cpu.Active >= cpu.AVX2 && width >= layout.MinKernelKey && width <= layout.MaxKernelKey {
		done = hashRowsAVX2(out[:len(rows)], (*byte)(k.first), rows, k.count, width, k.Stride(), seed)
	}
	if race.Enabled {
		for _, row := range rows[:done] {
			race.Read(k.field(uint(row)))
		}
	}
	k.hashRowsGeneric(out[done:], rows[done:], seed) // It panics on the row at which the kernel stopped.
}
