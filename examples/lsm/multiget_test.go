package main

import (
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"
)

// multiGetTrial fails on any value that is not the exact one.
func TestMultiGetSeeksLittleMoreThanItFinds(t *testing.T) {
	keys := makeKeys(2003)
	lookups, seeks, err := multiGetTrial(keys, makeAbsent(keys, 3000))
	if err != nil {
		t.Fatal(err)
	}
	if wasted := seeks - len(keys); lookups != 2*len(keys) || wasted < 0 || wasted > lookups*tables/50 {
		t.Errorf("%d lookups made %d seeks, want one for each stored key and about 1%% of the other probes", lookups, seeks)
	}
}

func TestMultiGetNeedsOurFilters(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir, pebble.NoFilterPolicy, makeKeys(10)); err != nil {
		t.Fatal(err)
	}
	var set tableSet
	if err := set.openTables(dir); err == nil || !strings.Contains(err.Error(), "no filter") {
		t.Errorf("got %v, want an error that there is no filter", err)
	}
	if err := set.close(); err != nil {
		t.Error(err)
	}
}
