// Sync reconciles two replicas of a set. They trade filters, send only what the
// other lacks, and repeat with a new seed until they agree.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"

	"github.com/bloom/bloom/examples/internal/input"
)

func main() {
	pathA := flag.String("a", "", "`file` of the first replica's items, one on a line; it is only read")
	pathB := flag.String("b", "", "`file` of the second replica's items")
	input.ParseFlags()
	if err := run(*pathA, *pathB); err != nil {
		log.Fatal(err)
	}
}

func run(pathA, pathB string) error {
	itemsA, itemsB, err := load(pathA, pathB)
	if err != nil {
		return err
	}
	var a, b replica
	a.add(itemsA)
	b.add(itemsB)
	fmt.Printf("the replicas have %d and %d items\n", len(a.items), len(b.items))

	exchanges, err := reconcile(&a, &b)
	if err != nil {
		return err
	}
	const digests = 2 * sha256.Size
	sent := digests
	for i, e := range exchanges {
		fmt.Printf("exchange %d: %d bytes of filters, then %d items in %d bytes\n", i+1, e.filterBytes, e.items, e.itemBytes)
		sent += e.filterBytes + e.itemBytes + digests
	}
	fmt.Printf("both have %d items\n", len(a.items))
	// Without filters one replica sends all that it has, and the other the rest.
	fmt.Printf("bytes sent: %d, against %d for sending each item once\n", sent, wireSize(a.items))
	return nil
}

func load(pathA, pathB string) (a, b []string, err error) {
	switch {
	case pathA == "" && pathB == "":
		return makeItems(0, 100_000), makeItems(1000, 101_000), nil
	case pathA == "" || pathB == "":
		return nil, nil, errors.New("give both -a and -b, or neither")
	}
	a, errA := input.Keys(pathA)
	b, errB := input.Keys(pathB)
	return a, b, errors.Join(errA, errB)
}

// makeItems returns a range of a sequence of digests, as a content store holds.
func makeItems(from, to int) []string {
	var items []string
	for i := from; i < to; i++ {
		items = append(items, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i))))
	}
	return items
}
