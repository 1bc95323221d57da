package bloom_test

import (
	"fmt"
	"log"

	"github.com/bloom/bloom"
)

func ExampleGrowing() {
	crawled, err := bloom.NewGrowing(100, 1e-6) // 100 is only a first guess.
	if err != nil {
		log.Fatal(err)
	}
	for page := range 10_000 {
		crawled.AddString(fmt.Sprint("/page/", page))
	}
	seen := make([]bool, 3)
	crawled.TestAndAddBatch(bloom.Strings([]string{"/page/7", "/about", "/about"}), seen)
	fmt.Println(seen, crawled.Err())
	// Output: [true false true] <nil>
}

func ExampleWindow() {
	recent, err := bloom.NewWindow(1000, 0.001, 2)
	if err != nil {
		log.Fatal(err)
	}
	recent.AddBatch(bloom.Strings([]string{"once", "twice"}))
	recent.Advance()
	recent.AddString("twice") // A repeat renews it.
	recent.Advance()
	fmt.Println(recent.MayContainString("once"), recent.MayContainString("twice"))
	// Output: false true
}
