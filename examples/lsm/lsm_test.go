package main

import (
	"bytes"
	"errors"
	"testing"

	"github.com/cockroachdb/pebble/v2"
)

// read fails on any lookup whose answer is not the exact one.
func TestReopenedDatabaseUsesItsFilters(t *testing.T) {
	keys := makeKeys(4000)
	absent := makeAbsent(keys, 2000)
	dir := t.TempDir()
	if err := write(dir, policy(0.001), keys); err != nil {
		t.Fatal(err)
	}
	filtered, err := read(dir, policy(0.1), keys, absent) // The tables keep the rate that they were written at.
	if err != nil {
		t.Fatal(err)
	}
	if filtered.probes < int64(len(absent)) || filtered.passed > filtered.probes/300 {
		t.Errorf("%d of %d probes passed, want about 0.1%%", filtered.passed, filtered.probes)
	}
	unfiltered, err := read(dir, pebble.NoFilterPolicy, keys, absent)
	if err != nil {
		t.Fatal(err)
	}
	if filtered.blocksFromFiles*2 > unfiltered.blocksFromFiles {
		t.Errorf("read %d blocks with filters and %d without", filtered.blocksFromFiles, unfiltered.blocksFromFiles)
	}
	if _, err := read(dir, policy(0.001), absent, nil); err == nil {
		t.Error("read did not notice missing keys")
	}
}

func TestImpossibleRateLosesNoKey(t *testing.T) {
	keys := makeKeys(100)
	for _, p := range []pebble.FilterPolicy{policy(0), ribbonPolicy(0)} {
		if _, err := trial(p, keys, makeAbsent(keys, 100)); err != nil {
			t.Error(err)
		}
	}
}

func TestRibbonTakesFewerBytes(t *testing.T) {
	keys := makeKeys(8000)
	absent := makeAbsent(keys, 2000)
	blocked, blockedErr := trial(policy(0.01), keys, absent)
	ribbon, ribbonErr := trial(ribbonPolicy(0.01), keys, absent)
	if err := errors.Join(blockedErr, ribbonErr); err != nil {
		t.Fatal(err)
	}
	if ribbon.filterBytes < 7000 || ribbon.filterBytes > blocked.filterBytes*8/10 {
		t.Errorf("ribbon filters take %d bytes, and Bloom filters %d", ribbon.filterBytes, blocked.filterBytes)
	}
	if ribbon.probes < int64(len(absent)) || ribbon.passed > ribbon.probes/80 {
		t.Errorf("%d of %d probes passed, want about 0.8%%", ribbon.passed, ribbon.probes)
	}
}

func TestWriterAppendsSkipsRepeatsAndResets(t *testing.T) {
	w := policy(0.01).NewWriter(pebble.TableFilter)
	finish := func(repeats int, keys []string, dst []byte) []byte {
		for _, key := range keys {
			for range repeats {
				w.AddKey([]byte(key))
			}
		}
		return w.Finish(dst)
	}
	want := append([]byte("before"), finish(1, makeKeys(100), nil)...)
	finish(1, []string{"of another table"}, nil)
	if got := finish(3, makeKeys(100), []byte("before")); !bytes.Equal(got, want) {
		t.Errorf("got %d bytes that differ from a new writer's %d", len(got), len(want))
	}
}
