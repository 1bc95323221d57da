package guava_test

import (
	"encoding/binary"
	"fmt"
	"log"
	"unicode/utf16"

	"github.com/bloom/bloom/compat/guava"
)

// Each funnel spells its keys in its own way.
func Example_funnels() {
	f, err := guava.New(1000, 0.03, guava.Mitz64)
	if err != nil {
		log.Fatal(err)
	}

	f.Add(guava.Int(7)) // integerFunnel
	fmt.Println(f.MayContain(guava.Int(7)), f.MayContain(guava.Long(7)))

	f.Add([]byte("café")) // stringFunnel(UTF_8)

	var chars []byte // unencodedCharsFunnel
	for _, unit := range utf16.Encode([]rune("café")) {
		chars = binary.LittleEndian.AppendUint16(chars, unit)
	}
	fmt.Println(f.MayContain([]byte("café")), f.MayContain(chars))
	// Output:
	// true false
	// true false
}
