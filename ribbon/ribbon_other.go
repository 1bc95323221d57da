//go:build !amd64 || purego

package ribbon

import "github.com/bloom/bloom/internal/batch"

func query(l *layer, hashes []uint64, found, bumped *batch.Bitset) {
	queryGeneric(l, hashes, found, bumped)
}

func reduce(rows []uint64, fingerprints []uint32, team *team) {
	reduceGeneric(rows, fingerprints, team)
}
