// Cache puts two SyncFilters in front of a slow store that goroutines share. One
// stops lookups of keys that don't exist. The other admits an item to the cache
// only on its second sighting. Both survive a restart.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"sync"
	"time"

	"github.com/bloom/bloom/examples/internal/input"
)

func main() {
	keysPath := flag.String("keys", "", "`file` of the keys that the store has, one on a line")
	requestsPath := flag.String("requests", "", "`file` of the keys asked for, in order, one on a line")
	input.ParseFlags()
	if err := run(*keysPath, *requestsPath); err != nil {
		log.Fatal(err)
	}
}

func run(keysPath, requestsPath string) (err error) {
	keys := makeKeys(100_000)
	if keysPath != "" {
		if keys, err = input.Keys(keysPath); err != nil {
			return err
		}
		if len(keys) == 0 {
			return fmt.Errorf("%s: no keys", keysPath)
		}
	}
	requests := makeRequests(keys, 200_000)
	if requestsPath != "" {
		if requests, err = input.Keys(requestsPath); err != nil {
			return err
		}
	}
	c, err := newCache(&store{delay: 100 * time.Microsecond}, len(keys))
	if err != nil {
		return err
	}

	inParallel(keys, func(key string) { c.put(key, "value of "+key) })
	inParallel(requests, func(key string) { c.get(key) })

	// A plain cache would read and keep each item once, and read for every missing key.
	items, missing := map[string]bool{}, 0
	for _, key := range requests {
		if _, ok := c.store.items.Load(key); ok {
			items[key] = true
		} else {
			missing++
		}
	}
	fmt.Printf("%d requests; the two filters take %d bytes\n", len(requests), c.exists.SizeBytes()+c.seen.SizeBytes())
	fmt.Printf("lookups of missing keys stopped: %d of %d\n", c.stopped.Load(), missing)
	fmt.Printf("store reads: %d, against %d for a plain cache\n", c.store.reads.Load(), len(items)+missing)
	fmt.Printf("items cached: %d, against %d for a plain cache\n", c.admitted.Load(), len(items))

	if c, err = restart(c); err != nil {
		return err
	}
	inParallel(requests, func(key string) { c.get(key) })
	fmt.Printf("after a restart, the same requests: %d of %d stopped, with no scan of the store\n", c.stopped.Load(), missing)
	return nil
}

// restart returns what a new process would have: the store, and the saved filters.
func restart(c *cache) (_ *cache, err error) {
	dir, err := os.MkdirTemp("", "bloom-cache-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := c.save(dir); err != nil {
		return nil, err
	}
	return restoreCache(c.store, dir)
}

func inParallel(keys []string, do func(key string)) {
	const goroutines = 32
	var group sync.WaitGroup
	for first := range goroutines {
		group.Go(func() {
			for i := first; i < len(keys); i += goroutines {
				do(keys[i])
			}
		})
	}
	group.Wait()
}

func makeKeys(n int) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = fmt.Sprint("item-", i)
	}
	return keys
}

// makeRequests asks for a few keys often and for most rarely. One request in
// four is for a key that doesn't exist.
func makeRequests(keys []string, n int) []string {
	popularity := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, uint64(len(keys)-1))
	requests := make([]string, n)
	for i := range requests {
		if i%4 == 0 {
			requests[i] = fmt.Sprint("missing-", i)
		} else {
			requests[i] = keys[popularity.Uint64()]
		}
	}
	return requests
}
