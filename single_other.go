//go:build !amd64 || purego || race

package bloom

// Under the race detector, single keys stay in Go, where it can see them.

func queryHash(t *table, hash uint64) bool { return queryHashGeneric(t, hash) }

func queryInt(t *table, key uint64) bool { return queryIntGeneric(t, key) }

func addHash(t *table, hash uint64) bool { return addHashGeneric(t, hash) }

func addInt(t *table, key uint64) bool { return addIntGeneric(t, key) }
