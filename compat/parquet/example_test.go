package parquet_test

import (
	"encoding/binary"
	"fmt"
	"log"

	"github.com/bloom/bloom/compat/parquet"
)

// A DECIMAL(11, 2) in a FIXED_LEN_BYTE_ARRAY of 5 bytes is found only at that width.
func Example_decimal() {
	decimal := func(unscaled int64, width int) []byte {
		return binary.BigEndian.AppendUint64(nil, uint64(unscaled))[8-width:]
	}
	f, err := parquet.New(1000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	f.Add(decimal(-100, 5)) // -1.00

	for _, width := range []int{5, 2, 8} {
		key := decimal(-100, width)
		fmt.Printf("%x %v\n", key, f.MayContain(key))
	}
	// Output:
	// ffffffff9c true
	// ff9c false
	// ffffffffffffff9c false
}
