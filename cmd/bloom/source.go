package main

import (
	"fmt"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/memory"
)

// inParts is the way out for a list whose every key needs memory.
const inParts = "split the list, or use --kind bloom with --capacity"

// A keySource gives use its keys for a filter of that seed, in order, and at most
// lines.BatchKeys at a time.
type keySource func(seed uint64, use func(bloom.Keys) error) error

func (s syntax) keysOf(paths []string) keySource {
	return func(seed uint64, use func(bloom.Keys) error) error {
		return s.scan(paths, newProgress(paths), func(b *lines.Batch) error { return use(b.Keys(seed)) })
	}
}

func (source keySource) addTo(f openFilter) (count int64, err error) {
	err = source(f.Seed(), func(keys bloom.Keys) error {
		f.AddBatch(keys)
		count += int64(keys.Len())
		return nil
	})
	return count, err
}

// collect keeps each key's hash until it is known how many there are, in pages that
// never have to be moved. It stops while the filter still fits beside them.
func (source keySource) collect(s *shape, costOf func(int, float64) (cost, error), wayOut string) (pages [][]uint64, count int, err error) {
	const pageKeys, hashBytes = 512 * lines.BatchKeys, 8
	err = source(s.seed.Value, func(keys bloom.Keys) error {
		if len(pages) == 0 || len(pages[len(pages)-1])+keys.Len() > pageKeys {
			final, _ := costOf(count+pageKeys, s.rate.Value) // Making the filter reports a rate that is out of reach.
			if err := memory.CheckGrowth(int64(count)*hashBytes, pageKeys*hashBytes+final.body); err != nil {
				return fmt.Errorf("out of memory after %d keys (%w); %s", count, err, wayOut)
			}
			pages = append(pages, make([]uint64, 0, pageKeys))
		}
		page := &pages[len(pages)-1]
		*page = (*page)[:len(*page)+keys.Len()]
		keys.Hash((*page)[len(*page)-keys.Len():], s.seed.Value)
		count += keys.Len()
		return nil
	})
	return pages, count, err
}

// distinct returns the source without repeats. It tells them by their hashes: to ask
// a filter would drop its false positives, which then have no copy of their own.
func (source keySource) distinct() keySource {
	return func(seed uint64, use func(bloom.Keys) error) error {
		seen, buffer := newHashSet(), make([]uint64, lines.BatchKeys)
		return source(seed, func(keys bloom.Keys) error {
			keys.Hash(buffer, seed)
			fresh, err := seen.add(buffer[:keys.Len()])
			if err != nil {
				return fmt.Errorf("out of memory after %d distinct keys (%w); give the list in parts, to bloom add or bloom remove", seen.count, err)
			}
			return use(bloom.Hashes(fresh))
		})
	}
}
