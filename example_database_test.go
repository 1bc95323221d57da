package bloom_test

import (
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/bloom/bloom"
)

func ExampleFilter_Refine() {
	customers := holding(7, 42)
	orders := []int32{1, 42, 3, 7, 42}
	sel := []uint32{3, 0, 1} // the rows that an earlier condition kept
	fmt.Println(customers.Refine(sel, bloom.Ints(orders)))
	// Output: [3 1]
}

func ExampleKeys_Slice() {
	orders := bloom.Ints([]int32{1, 42, 3, 7, 42})
	fmt.Println(holding(7, 42).Select(nil, orders.Slice(2, 5))) // Positions count from the slice's start.
	// Output: [1 2]
}

func ExampleStringViews() {
	// Arrow builds these. A view is a length, then either a short string itself or
	// a long one's first four bytes, its buffer and its offset.
	buffers := [][]byte{[]byte("a rather long name")}
	views := make([]byte, 2*16)
	binary.NativeEndian.PutUint32(views, 5)
	copy(views[4:], "short")
	binary.NativeEndian.PutUint32(views[16:], 18)
	copy(views[20:], "a ra")

	names := holding()
	names.AddString("a rather long name")
	fmt.Println(names.Select(nil, bloom.StringViews(views, buffers)))
	// Output: [1]
}

func ExampleMayContainAcross() {
	tables := []*bloom.Filter{holding(1, 2), holding(3), holding(2, 4)}
	keys := bloom.Ints([]int{1, 2, 3, 9})
	rows := make([]byte, len(tables)*((keys.Len()+7)/8))
	hits := bloom.MayContainAcross(tables, keys, rows)
	fmt.Printf("%d %04b\n", hits, rows)
	// Output: 4 [0011 0100 0010]
}

func ExampleSelectAcross() {
	recent, err := bloom.NewSync(100, 0.001, bloom.WithSeed(7))
	if err != nil {
		log.Fatal(err)
	}
	old := holding()
	old.AddString("apple")
	recent.AddString("apple")
	fmt.Println(bloom.SelectAcross(nil, []bloom.Querier{old, holding(), recent}, []byte("apple")))
	// Output: [0 2]
}

func ExampleLoadSync() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	path := filepath.Join(dir, "seen.bloom")
	seen, err := bloom.NewSync(1000, 0.01)
	if err != nil {
		log.Fatal(err)
	}
	seen.AddString("job-1")
	if err := seen.Save(path); err != nil { // Writers need not stop for this.
		log.Fatal(err)
	}

	restored, err := bloom.LoadSync(path)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(restored.TestAndAddString("job-1"), restored.TestAndAddString("job-2"))
	if err := os.RemoveAll(dir); err != nil {
		log.Fatal(err)
	}
	// Output: true false
}
