package bitsandblooms_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/compat/bitsandblooms"
)

// An old filter answers for the keys that are gone, while a new one fills.
func Example_movingOn() {
	var state struct{ Seen *bitsandblooms.Filter } // It was a *BloomFilter.
	if err := json.Unmarshal([]byte(`{"Seen":{"m":48,"k":7,"b":"AAAAAAAAADAAABAAYAQBQA=="}}`), &state); err != nil {
		log.Fatal(err)
	}
	old := state.Seen
	fresh, err := bloom.New(1000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	seen := func(key []byte) bool { return fresh.TestAndAdd(key) || old.MayContain(key) }

	fmt.Println(seen([]byte("old key")), seen([]byte("new key")), seen([]byte("new key")))
	fmt.Println(fresh.MayContainString("old key"))
	// Output:
	// true false true
	// true
}

// The library has no integer keys, so spell them as the filter's writer did.
func ExampleFilter_MayContainBatch() {
	f, err := bitsandblooms.New(1000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	f.Add(binary.BigEndian.AppendUint64(nil, 7))

	ids, found := []uint64{7, 8}, make([]bool, 2)
	var bigEndian []byte
	for _, id := range ids {
		bigEndian = binary.BigEndian.AppendUint64(bigEndian, id)
	}
	fmt.Println(f.MayContainBatch(bloom.Fixed(bigEndian, 8), found), found)
	fmt.Println(f.MayContainBatch(bloom.Ints(ids), found), found) // These are little-endian.
	// Output:
	// 1 [true false]
	// 0 [false false]
}
