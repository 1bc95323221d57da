package main

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/bloom/bloom"
)

// A replica is a set of items, in order.
type replica struct{ items []string }

func (r *replica) add(items []string) {
	r.items = append(r.items, items...)
	slices.Sort(r.items)
	r.items = slices.Compact(r.items)
}

// digest tells when to stop. An exchange that sends nothing does not, as false
// positives may hide the last items.
func (r *replica) digest() [sha256.Size]byte { return sha256.Sum256(fmt.Appendf(nil, "%q", r.items)) }

// summary returns a filter of the items, as it goes over the wire.
func (r *replica) summary(seed uint64) ([]byte, error) {
	filter, err := bloom.New(len(r.items), 0.01, bloom.WithSeed(seed))
	if err != nil {
		return nil, err
	}
	filter.AddBatch(bloom.Strings(r.items))
	return filter.MarshalBinary()
}

// missingFrom returns items that the sender of summary certainly lacks.
func (r *replica) missingFrom(summary []byte) ([]string, error) {
	var theirs bloom.Filter // Its size and seed come with the bytes.
	if err := theirs.UnmarshalBinary(summary); err != nil {
		return nil, err
	}
	mayHave := make([]bool, len(r.items))
	theirs.MayContainBatch(bloom.Strings(r.items), mayHave)
	var missing []string
	for i, item := range r.items {
		if !mayHave[i] {
			missing = append(missing, item)
		}
	}
	return missing, nil
}

// An exchange counts what one trade of filters sent, in both directions.
type exchange struct{ filterBytes, items, itemBytes int }

// reconcile gives both replicas the union of their items. A false positive
// withholds an item, and under the same seed would do so for ever. A new seed
// has other false positives, so each exchange leaves about 1% of the difference.
func reconcile(a, b *replica) ([]exchange, error) {
	var exchanges []exchange
	for seed := uint64(1); a.digest() != b.digest(); seed++ {
		var e exchange
		for _, pair := range [][2]*replica{{a, b}, {b, a}} {
			receiver, sender := pair[0], pair[1]
			summary, err := receiver.summary(seed)
			if err != nil {
				return nil, err
			}
			items, err := sender.missingFrom(summary)
			if err != nil {
				return nil, err
			}
			receiver.add(items)
			e.filterBytes += len(summary)
			e.items += len(items)
			e.itemBytes += wireSize(items)
		}
		exchanges = append(exchanges, e)
	}
	return exchanges, nil
}

// wireSize returns the size of items sent one on a line.
func wireSize(items []string) (size int) {
	for _, item := range items {
		size += len(item) + 1
	}
	return size
}
