// Package ribbon is a filter for a set that never changes, such as the keys of an
// SSTable or a shipped blocklist. No filter with the rate 2^-r can take less than
// r bits a key. At 1%, a large ribbon filter takes 0.3% more than that, where the
// textbook Bloom filter takes 44% more.
//
// [Build] makes a [Filter] from all the keys at once. [View] and [Mapped] query a
// stored one in place. Each is a [bloom.Querier] and takes any number of readers.
// Keys, hashes, options and errors are those of package bloom.
//
// # How it works
//
// It is bumped ribbon retrieval, from Dietzfelbinger, Dillinger, Hübschle, Sanders
// and Walzer, "Fast Succinct Retrieval and Approximate Membership using Ribbon".
//
//   - A slot holds r bits. A panel is 64 slots, stored as r words: its columns.
//   - A key's hash gives it a start, which is a slot; a row, which picks some of the
//     64 slots from there; and a fingerprint of r bits. Building solves for slots
//     such that those of each key's row xor to its fingerprint, and a query tests that.
//   - A layer is one such system of equations. It has too few slots, so that
//     hardly any is wasted, and bumps about one key in 20 to the next layer.
//   - A bucket is 128 starts. It stores a threshold, and bumps the keys that start
//     below that, so a query knows which layer to ask.
//   - The list has the whole hashes of the keys that all four layers bump: a few
//     in a million, unless they were chosen to crowd. So every set builds.
package ribbon
