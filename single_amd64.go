//go:build !purego && !race

package bloom

func queryHash(t *table, hash uint64) bool { return queryHashAVX2(t, hash) }

func queryInt(t *table, key uint64) bool { return queryIntAVX2(t, key) }

func addHash(t *table, hash uint64) bool { return addHashAVX2(t, hash) }

func addInt(t *table, key uint64) bool { return addIntAVX2(t, key) }
