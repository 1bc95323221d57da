package cuckoo_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/cuckoo"
)

func Example() {
	sessions, err := cuckoo.New(100_000, 0.001)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := sessions.AddBatch(bloom.Strings([]string{"ant", "bee", "cat"})); err != nil {
		log.Fatal(err)
	}
	sessions.RemoveString("bee") // Remove only what was added.
	fmt.Println(sessions.Len(), sessions.MayContainString("ant"), sessions.MayContainString("bee"))
	// Output: 2 true false
}

func ExampleFilter_AddBatch() {
	f, err := cuckoo.New(1000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	ids := make([]int, 5000)
	for i := range ids {
		ids[i] = i
	}
	added, err := f.AddBatch(bloom.Ints(ids))
	fmt.Println(errors.Is(err, cuckoo.ErrFull), added >= 1000, f.Len() == added) // ids[added:] need another filter.
	// Output: true true true
}
