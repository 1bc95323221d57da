// Routes does longest-prefix match for IPv4 and IPv6. It probes a filter for
// all prefix lengths in one batch, and reads the routing table only on a hit.
// The filter is a cuckoo filter, so that routes can be withdrawn.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net/netip"

	"github.com/bloom/bloom/examples/internal/input"
)

func main() {
	prefixesPath := flag.String("prefixes", "", "`file` of routes, such as 10.0.0.0/8 or 2001:db8::/32, one on a line")
	withdrawPath := flag.String("withdraw", "", "`file` of routes to withdraw before the lookups, one on a line")
	addrsPath := flag.String("addrs", "", "`file` of addresses to look up, one on a line")
	input.ParseFlags()
	if err := run(*prefixesPath, *withdrawPath, *addrsPath); err != nil {
		log.Fatal(err)
	}
}

func run(prefixesPath, withdrawPath, addrsPath string) (err error) {
	random := rand.New(rand.NewPCG(1, 2))
	prefixes := makePrefixes(random, 50_000)
	withdrawals := prefixes[:5_000]
	if prefixesPath != "" {
		withdrawals = nil
		if prefixes, err = input.Parse(prefixesPath, parsePrefix); err != nil {
			return err
		}
		if len(prefixes) == 0 {
			return fmt.Errorf("%s: no prefixes", prefixesPath)
		}
	}
	if withdrawPath != "" {
		if withdrawals, err = input.Parse(withdrawPath, parsePrefix); err != nil {
			return err
		}
	}
	addrs := makeAddrs(random, prefixes, 200_000)
	if addrsPath != "" {
		if addrs, err = input.Parse(addrsPath, netip.ParseAddr); err != nil {
			return err
		}
	}
	r, err := newRouter(prefixes)
	if err != nil {
		return err
	}
	announced := len(r.table)
	withdrawn := r.withdraw(withdrawals)

	routed := 0
	for _, addr := range addrs {
		route := "no route"
		if prefix, ok := r.lookup(addr); ok {
			routed++
			route = prefix.String()
		}
		if addrsPath != "" {
			fmt.Println(addr, route)
		}
	}
	fmt.Printf("%d prefixes of %d IPv4 and %d IPv6 lengths, in a filter of %d bytes\n",
		announced, len(r.lengths[32]), len(r.lengths[128]), r.filter.SizeBytes())
	fmt.Printf("%d withdrawn, of %d asked for\n", withdrawn, len(withdrawals))
	fmt.Printf("%d addresses, %d with a route\n", len(addrs), routed)
	fmt.Printf("table reads: %d, against %d when trying each length from the longest\n", r.reads, r.readsUnfiltered)
	return nil
}

func parsePrefix(s string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(s)
	if err == nil && prefix.Addr().Is4In6() {
		err = fmt.Errorf("%s is IPv4 inside IPv6: write it as an IPv4 prefix", s)
	}
	return prefix, err
}

func makePrefixes(random *rand.Rand, n int) []netip.Prefix {
	prefixes := make([]netip.Prefix, n)
	for i := range prefixes {
		within, length := netip.MustParsePrefix("0.0.0.0/0"), 16+random.IntN(17)
		if i%4 == 0 {
			within, length = netip.MustParsePrefix("2000::/3"), 32+random.IntN(33)
		}
		prefixes[i] = netip.PrefixFrom(randomAddr(random, within), length)
	}
	return prefixes
}

// makeAddrs returns addresses of which half are inside a prefix, and half near one.
func makeAddrs(random *rand.Rand, prefixes []netip.Prefix, n int) []netip.Addr {
	addrs := make([]netip.Addr, n)
	for i := range addrs {
		prefix := prefixes[random.IntN(len(prefixes))]
		if i%2 == 0 {
			prefix = netip.PrefixFrom(prefix.Addr(), prefix.Bits()/2)
		}
		addrs[i] = randomAddr(random, prefix)
	}
	return addrs
}

func randomAddr(random *rand.Rand, within netip.Prefix) netip.Addr {
	raw := within.Addr().AsSlice()
	for bit := within.Bits(); bit < len(raw)*8; bit++ {
		raw[bit/8] ^= byte(random.IntN(2)) << (7 - bit%8)
	}
	addr, _ := netip.AddrFromSlice(raw)
	return addr
}
