package main

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
)

func TestLookupMatchesAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	prefixes := makePrefixes(random, 1000)
	// Nested routes, host routes, and a default for one family only.
	for _, s := range []string{"10.0.0.0/8", "10.1.0.0/16", "10.1.2.3/32", "::/0", "2001:db8::/32", "2001:db8::1/128"} {
		prefixes = append(prefixes, netip.MustParsePrefix(s))
	}
	prefixes = append(prefixes, prefixes[:20]...) // announced twice
	addrs := append(makeAddrs(random, prefixes, 3000), makeAddrs(random, prefixes[1000:1006], 100)...)
	addrs = append(addrs, netip.MustParseAddr("::ffff:10.1.2.3"), netip.MustParseAddr("2001:db8::1%eth0"))
	r, err := newRouter(prefixes)
	if err != nil {
		t.Fatal(err)
	}
	wantLookups(t, r, prefixes, addrs)

	// Some are withdrawn twice, and so many were never routes that the filter passes a few.
	withdrawals := slices.Concat(prefixes[:500], prefixes[:10], prefixes[1001:1002], makePrefixes(random, 100_000))
	gone := map[netip.Prefix]bool{}
	for _, prefix := range withdrawals {
		gone[prefix.Masked()] = true
	}
	before := len(r.table)
	if withdrawn := r.withdraw(withdrawals); withdrawn != before-len(r.table) || r.filter.Len() != len(r.table) {
		t.Errorf("withdrew %d of %d, which leaves %d routes and %d keys", withdrawn, before, len(r.table), r.filter.Len())
	}
	wantLookups(t, r, slices.DeleteFunc(prefixes, func(p netip.Prefix) bool { return gone[p.Masked()] }), addrs)
}

func wantLookups(t *testing.T, r *router, prefixes []netip.Prefix, addrs []netip.Addr) {
	t.Helper()
	r.reads, r.readsUnfiltered = 0, 0
	routed := 0
	for _, addr := range addrs {
		var want netip.Prefix
		for _, prefix := range prefixes {
			if prefix.Contains(addr.Unmap().WithZone("")) && prefix.Bits() > want.Bits() {
				want = prefix.Masked()
			}
		}
		got, ok := r.lookup(addr)
		if got != want || ok != want.IsValid() {
			t.Fatalf("%v: got %v, want %v", addr, got, want)
		}
		if ok {
			routed++
		}
	}
	if wasted := r.reads - routed; wasted > r.readsUnfiltered/1000 {
		t.Errorf("%d false positives in %d probes, want at most 0.1%%", wasted, r.readsUnfiltered)
	}
}

func TestPrefixThatCouldNeverMatchIsRefused(t *testing.T) {
	if prefix, err := parsePrefix("::ffff:10.0.0.0/104"); err == nil {
		t.Errorf("got %v, want an error", prefix)
	}
}
