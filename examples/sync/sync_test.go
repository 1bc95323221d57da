package main

import (
	"slices"
	"testing"
)

func TestReplicasEndWithTheUnion(t *testing.T) {
	for name, c := range map[string]struct {
		a, b                        []string
		union, differ, minExchanges int
	}{
		"overlapping": {makeItems(0, 2000), makeItems(1000, 3000), 3000, 2000, 2}, // Enough for false positives.
		"one empty":   {nil, makeItems(0, 100), 100, 100, 1},
		"equal":       {makeItems(0, 100), slices.Repeat(makeItems(0, 100), 2), 100, 0, 0},
		"both empty":  {},
	} {
		var a, b replica
		a.add(c.a)
		b.add(c.b)
		exchanges, err := reconcile(&a, &b)
		if err != nil {
			t.Fatal(err)
		}
		want := slices.Sorted(slices.Values(makeItems(0, c.union)))
		if !slices.Equal(a.items, want) || !slices.Equal(b.items, want) {
			t.Errorf("%s: the replicas have %d and %d items, not the union of %d", name, len(a.items), len(b.items), c.union)
		}
		sent := 0
		for _, e := range exchanges {
			sent += e.items
		}
		if sent != c.differ || len(exchanges) < c.minExchanges || len(exchanges) > 2*c.minExchanges {
			t.Errorf("%s: sent %d items in %d exchanges, want %d in about %d", name, sent, len(exchanges), c.differ, c.minExchanges)
		}
	}
}
