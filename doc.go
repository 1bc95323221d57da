// Package bloom is a Bloom filter for hot paths. From a few bits a key it
// answers "certainly absent" or "maybe present", and it never misses a key that
// was added.
//
// # Glossary
//
//   - A key is a sequence of bytes. An integer key is its value as 8
//     little-endian bytes, whatever its Go type.
//   - A key's hash is its XXH3-64 under the filter's seed.
//   - A block is 64 bytes of the filter: one cache line, eight words.
//   - A round picks one block for a key, and one bit in each of its words. Rates
//     down to about 0.05% take one round, and lower ones a few.
//   - The rate is the share of absent keys that are reported present.
//   - A kernel is the code for one instruction set. All set the same bits.
//
// # Use
//
// [New] makes a [Filter] for a capacity and a rate. The single-key methods are
// convenient; the batch methods, which take [Keys], are several times as fast.
// [SyncFilter] takes writers and readers at once. [View] and [Mapped] query a
// stored filter in place. No call that adds or queries allocates.
//
// Bad configuration and bad stored data give errors for [errors.Is]. A caller's
// bug, such as an output that is too short, panics with a message that names it.
//
// # Silent misses
//
// A key must be the same bytes when it is queried as when it was added:
//
//   - [Ints] of an []int32 is not [Fixed] with width 4: integers widen to 8 bytes.
//   - An IPv4 address as 4 bytes, as 16 bytes and as an integer is three keys.
//   - The bits of -0.0 are not those of 0.0.
//   - [Hashes] and the Hash methods take hashes, not IDs, and a hash belongs to
//     the seed that made it.
//   - A null row of a column is probed as whatever bytes it holds.
//   - A sliced Arrow array's offsets index its whole buffer, not its ValueBytes.
package bloom

//go:generate go run -C asm . -kernels bloom -out ../bloom_amd64.s
//go:generate go run -C asm . -kernels bitmap -out ../internal/bitmap/bitmap_amd64.s
//go:generate go run -C asm . -kernels parquet -out ../compat/parquet/parquet_amd64.s
//go:generate go run ./gen -out testdata/vectors.jsonl
