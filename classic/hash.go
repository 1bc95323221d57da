package classic

// DJB2 returns Daniel J. Bernstein's hash of the bytes of s, in 64 bits. It is
// simple and weak: similar strings get similar values.
func DJB2(s string) uint64 { return polynomial(s, 5381, 33) }

// SDBM returns the sdbm database's hash of the bytes of s, in 64 bits. It is
// weak in the way that [DJB2] is.
func SDBM(s string) uint64 { return polynomial(s, 0, 65599) }

func polynomial(s string, hash, factor uint64) uint64 {
	for i := range len(s) {
		hash = hash*factor + uint64(s[i])
	}
	return hash
}
