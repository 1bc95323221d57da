package bloom

// The pure-Go kernels that take one key through all its rounds. Those that add
// report whether it may have been there already.

func queryIntGeneric(t *table, key uint64) bool {
	return queryHashGeneric(t, hashFlipped(key, t.intFlip))
}

func addIntGeneric(t *table, key uint64) bool { return addHashGeneric(t, hashFlipped(key, t.intFlip)) }

func queryHashGeneric(t *table, hash uint64) bool {
	if !t.beginRead() {
		return false
	}
	for round := 1; ; round++ {
		index, pattern := locate(hash, len(t.blocks))
		var present bool
		if t.shared {
			present = queryOneAtomic(&t.blocks[index], pattern)
		} else {
			present = queryOne(&t.blocks[index], pattern)
		}
		if round == t.rounds || !present {
			return present
		}
		hash = advance(hash)
	}
}

func addHashGeneric(t *table, hash uint64) bool {
	t.beginWrite()
	present := true
	for range t.rounds {
		index, pattern := locate(hash, len(t.blocks))
		present = addOne(&t.blocks[index], pattern) && present
		hash = advance(hash)
	}
	return present
}
