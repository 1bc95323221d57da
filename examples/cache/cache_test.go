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
