package main

import (
	"math/rand/v2"
	"net/netip"
	"testing"
)

func TestLookupMatchesAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	prefixes := makePrefixes(random, 1000)
	// Nested routes, host routes, and a default for one family only.
	for _, s := range []string{"10.0.0.0/8", "10.1.0.0/16", "10.1.2.3/32", "::/0", "2001:db8::/32", "2001:db8::1/128"} {
		prefixes = append(prefixes, netip.MustParsePrefix(s))
	}
	addrs := append(makeAddrs(random, prefixes, 3000), makeAddrs(random, prefixes[1000:], 100)...)
	addrs = append(addrs, netip.MustParseAddr("::ffff:10.1.2.3"), netip.MustParseAddr("2001:db8::1%eth0"))
	r, err := newRouter(prefixes)
	if err != nil {
		t.Fatal(err)
	}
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
	if wasted := r.reads - routed; wasted == 0 || wasted > r.readsUnfiltered/200 {
		t.Errorf("%d false positives in %d probes, want about 0.1%%", wasted, r.readsUnfiltered)
	}
}

func TestPrefixThatCouldNeverMatchIsRefused(t *testing.T) {
	if prefix, err := parsePrefix("::ffff:10.0.0.0/104"); err == nil {
		t.Errorf("got %v, want an error", prefix)
	}
}
