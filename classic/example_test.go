package classic_test

import (
	"fmt"
	"log"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/classic"
)

// A false positive in 17 bits: two other elements set both bits of a third.
func Example_falsePositive() {
	// A table stands in for two hash functions, so that the sums can be followed.
	values := map[string][2]uint64{
		"Hello world!":  {1999532104120917762, 9211818684948223801}, // modulo 17: bits 4 and 12
		"Hello WORLD":   {5383892684077141175, 5625257205398334446}, // bits 12 and 9
		"Bloom Filterz": {7, 9},
	}
	first := func(s string) uint64 { return values[s][0] }
	second := func(s string) uint64 { return values[s][1] }

	f, err := classic.New([]func(string) uint64{first, second}, classic.WithBits(17))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f, "empty:", f.IsEmpty())

	f.Add("Hello world!")
	fmt.Println(f, "Hello world!:", f.MayContain("Hello world!"))
	fmt.Println(f, "Hello WORLD:", f.MayContain("Hello WORLD")) // Bit 12 is set, but 9 is not.

	f.Add("Bloom Filterz")
	fmt.Println(f, "Hello WORLD:", f.MayContain("Hello WORLD")) // Now both are, though it was never added.
	// Output:
	// 00000000000000000 empty: true
	// 00001000000010000 Hello world!: true
	// 00001000000010000 Hello WORLD: false
	// 00001001010010000 Hello WORLD: true
}

func ExampleNew() {
	f, err := classic.New([]func(string) uint64{classic.DJB2, classic.SDBM})
	if err != nil {
		log.Fatal(err)
	}
	f.Add("apple")
	fmt.Println(f.MayContain("apple"), f.MayContain("pear"))
	// Output: true false
}

func ExampleNewSeeded() {
	type point struct{ x, y uint8 }
	hash := func(p point, seed uint64) uint64 { return bloom.Hash([]byte{p.x, p.y}, seed) }

	f, err := classic.NewSeeded(hash, []uint64{0x9e3779b9, 0x85ebca6b, 0xc2b2ae35}, classic.WithBits(4096))
	if err != nil {
		log.Fatal(err)
	}
	f.Add(point{3, 4})
	fmt.Println(f.MayContain(point{3, 4}), f.MayContain(point{4, 3}))
	// Output: true false
}

func ExampleNewForRate() {
	f, err := classic.NewForRate(bloom.Hash, 1000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	f.Add([]byte("apple"))
	fmt.Println(f.MayContain([]byte("apple")), f.MayContain([]byte("pear")))
	// Output: true false
}
