package main

import (
	"net/netip"
	"slices"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/cuckoo"
)

// keyWidth is the size of a prefix as a key: its masked address, then its length.
const keyWidth = 16 + 1

func appendKey(keys []byte, prefix netip.Prefix) []byte {
	addr := prefix.Addr().As16()
	return append(append(keys, addr[:]...), byte(prefix.Bits()))
}

// A router finds longest prefixes. It is for one goroutine, as it reuses its buffers.
type router struct {
	table   map[netip.Prefix]bool // stands for a table in slow memory
	filter  *cuckoo.Filter        // every prefix in the table, once
	lengths map[int][]int         // for addresses of 32 and 128 bits, the prefix lengths in use, longest first

	keys []byte
	hits []uint32

	reads, readsUnfiltered int // of the table
}

func newRouter(prefixes []netip.Prefix) (*router, error) {
	filter, err := cuckoo.New(len(prefixes), 0.001)
	if err != nil {
		return nil, err
	}
	r := &router{table: map[netip.Prefix]bool{}, filter: filter, lengths: map[int][]int{}}
	var keys []byte
	for _, prefix := range prefixes {
		if prefix = prefix.Masked(); r.table[prefix] {
			continue // A second copy would outlast the route.
		}
		r.table[prefix] = true
		keys = appendKey(keys, prefix)
		if family := prefix.Addr().BitLen(); !slices.Contains(r.lengths[family], prefix.Bits()) {
			r.lengths[family] = append(r.lengths[family], prefix.Bits())
		}
	}
	if _, err := filter.AddBatch(bloom.Fixed(keys, keyWidth)); err != nil {
		return nil, err
	}
	for _, lengths := range r.lengths {
		slices.Sort(lengths)
		slices.Reverse(lengths)
	}
	return r, nil
}

// withdraw removes those of the prefixes that are routes, and returns how many were.
// The table decides that, and never the filter: removing a false positive would take
// another route's fingerprint.
func (r *router) withdraw(prefixes []netip.Prefix) int {
	var keys []byte
	for _, prefix := range prefixes {
		if prefix = prefix.Masked(); r.table[prefix] {
			delete(r.table, prefix)
			keys = appendKey(keys, prefix)
		}
	}
	return r.filter.RemoveBatch(bloom.Fixed(keys, keyWidth), nil)
}

// lookup returns the longest prefix that holds addr.
func (r *router) lookup(addr netip.Addr) (netip.Prefix, bool) {
	addr = addr.Unmap()
	lengths := r.lengths[addr.BitLen()]
	r.keys = r.keys[:0]
	for _, length := range lengths {
		r.keys = appendKey(r.keys, netip.PrefixFrom(addr, length).Masked())
	}
	r.hits = r.filter.Select(r.hits[:0], bloom.Fixed(r.keys, keyWidth))
	for _, i := range r.hits {
		r.reads++
		if prefix := netip.PrefixFrom(addr, lengths[i]).Masked(); r.table[prefix] {
			r.readsUnfiltered += int(i) + 1
			return prefix, true
		}
	}
	r.readsUnfiltered += len(lengths)
	return netip.Prefix{}, false
}
