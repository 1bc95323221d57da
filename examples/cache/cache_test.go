package main

import "testing"

func TestCacheAgreesWithItsStore(t *testing.T) {
	keys := makeKeys(2000)
	requests := makeRequests(keys, 8000)
	c, err := newCache(&store{}, len(keys))
	if err != nil {
		t.Fatal(err)
	}
	inParallel(keys, func(key string) { c.put(key, "value of "+key) })
	inParallel(requests, func(key string) {
		want, wantOK := c.store.items.Load(key)
		if got, ok := c.get(key); got != want || ok != wantOK {
			t.Errorf("%s: got %v, want %v", key, got, want)
		}
	})
	if stopped, missing := int(c.stopped.Load()), len(requests)/4; stopped > missing || stopped < missing*97/100 {
		t.Errorf("stopped %d of %d missing keys, want about 99%%", stopped, missing)
	}

	sightings := map[string]int{}
	for _, key := range requests {
		sightings[key]++
	}
	once, early := 0, 0
	for _, key := range keys {
		_, cached := c.items.Load(key)
		if sightings[key] == 1 {
			once++
		}
		switch {
		case sightings[key] >= 2 && !cached:
			t.Errorf("%s is not cached after %d sightings", key, sightings[key])
		case sightings[key] < 2 && cached:
			early++
		}
	}
	if once == 0 || early > once/100 {
		t.Errorf("%d of %d items that were seen once are cached, want under 1%%", early, once)
	}
}

func TestItemIsFoundAtOnceBesideOtherWriters(t *testing.T) {
	keys := makeKeys(2000)
	c, err := newCache(&store{}, len(keys))
	if err != nil {
		t.Fatal(err)
	}
	inParallel(keys, func(key string) {
		c.put(key, key)
		if got, ok := c.get(key); !ok || got != key {
			t.Errorf("%s: got %v", key, got)
		}
	})
}

func TestRestartKeepsBothFilters(t *testing.T) {
	keys := makeKeys(2000)
	c, err := newCache(&store{}, len(keys))
	if err != nil {
		t.Fatal(err)
	}
	inParallel(keys[1:], func(key string) { c.put(key, key) })
	c.get(keys[1])
	if c, err = restart(c); err != nil {
		t.Fatal(err)
	}
	if c.get(keys[1]); c.admitted.Load() != 1 {
		t.Error("the sighting before the restart was forgotten")
	}
	c.put(keys[0], keys[0])
	inParallel(keys, func(key string) {
		if got, ok := c.get(key); !ok || got != key {
			t.Errorf("%s: got %v", key, got)
		}
		c.get("missing-" + key)
	})
	if stopped := int(c.stopped.Load()); stopped < len(keys)*97/100 {
		t.Errorf("stopped %d of %d missing keys, want about 99%%", stopped, len(keys))
	}
	if _, err := restoreCache(c.store, t.TempDir()); err == nil {
		t.Error("a cache was restored from nothing, and would deny every key")
	}
}
