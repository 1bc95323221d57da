package spark

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Long returns the key of a byte, short, int or long.
func Long(n int64) []byte { return binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(n)) }

// XXHash64 is Spark SQL's xxhash64 of a row's columns. The filters that Spark
// makes for joins hold that, as a [Long], in the place of the key. Those of
// DataFrame.stat.bloomFilter hold the key itself.
//
// A string or binary column is its bytes, and a long is a [Long]. A byte, short
// or int is the first 4 bytes of its [Long].
func XXHash64(columns ...[]byte) int64 {
	hash := uint64(42)
	for _, column := range columns {
		var digest xxhash.Digest
		digest.ResetWithSeed(hash)
		_, _ = digest.Write(column) // It cannot fail.
		hash = digest.Sum64()
	}
	return int64(hash)
}
