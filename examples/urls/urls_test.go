package main

import (
	"slices"
	"strings"
	"testing"
)

func TestMatchAgreesWithAScan(t *testing.T) {
	entries, links := makeLinks(1500)
	b, err := newBlocklist(entries)
	if err != nil {
		t.Fatal(err)
	}
	blocked := 0
	for _, l := range links {
		host, path := "."+l.host, l.path+"/"
		want := slices.ContainsFunc(entries, func(e link) bool {
			return strings.HasSuffix(host, "."+e.host) && strings.HasPrefix(path, e.path+"/")
		})
		if _, got := b.match(l); got != want {
			t.Fatalf("%v: blocked is %v, want %v", l, got, want)
		}
		if want {
			blocked++
		}
	}
	if wasted := b.confirmations - blocked; blocked == 0 || wasted == 0 || wasted > b.probes/200 {
		t.Errorf("%d blocked, and %d false positives in %d probes; want some, and about 0.1%%", blocked, wasted, b.probes)
	}
}

func TestSpellings(t *testing.T) {
	parse := func(s string) link {
		l, err := parseLink(s)
		if err != nil {
			t.Fatal(err)
		}
		return l
	}
	for _, c := range []struct {
		entry, url string
		blocked    bool
	}{
		{"bad.example", "HTTPS://user@A.b.BAD.example.:8443/x#y", true},
		{"bad.example", "https://notbad.example/", false},
		{"bad.example", "https://bad.example.org/", false},
		{"bad.example", "good.example/?next=http://bad.example", false},
		{"bad.example", "bad.example/?next=http://good.example", true},
		{"bad.example", "r3---a_b.bad.example", true},
		{"https://a.example/ads/", "a.example/ads", true},
		{"a.example/ads", "a.example/x/..//%61ds/1?q", true},
		{"a.example/ads", "a.example/adsense", false},
		{"a.example/ads", "a.example/ads%3Fq", false},
		{"a.example/p?id=1", "www.a.example/p?id=1", true},
		{"a.example/p?id=1", "a.example/p?id=1/2", false},
		{"a.example/p?id=1", "a.example/p", false},
		{"bücher.example", "http://xn--bcher-kva.example", true},
		{"192.0.2.1", "http://192.0.2.1:80/x", true},
		{"2.1", "http://192.0.2.1/", false},
		{"[2001:db8::1]", "http://[2001:DB8:0::1]:80/", true},
	} {
		b, err := newBlocklist([]link{parse(c.entry)})
		if err != nil {
			t.Fatal(err)
		}
		if _, got := b.match(parse(c.url)); got != c.blocked {
			t.Errorf("entry %s, URL %s: blocked is %v", c.entry, c.url, got)
		}
	}
}

func TestEntriesThatCouldNeverMatchAreRefused(t *testing.T) {
	for _, s := range []string{"*.bad.example", "0.0.0.0 bad.example", "||bad.example^", "http://", "/path", "2001:db8::1"} {
		if l, err := parseLink(s); err == nil {
			t.Errorf("%s: got %v, want an error", s, l)
		}
	}
}
