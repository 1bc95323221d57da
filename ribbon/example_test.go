package ribbon_test

import (
	"fmt"
	"log"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/ribbon"
)

func Example() {
	blocked := make([]string, 100_000)
	for i := range blocked {
		blocked[i] = fmt.Sprintf("host%d.example", i)
	}
	filter, err := ribbon.Build(bloom.Strings(blocked), 0.01)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rate %v in %.2f bits a key\n", filter.Rate(), 8*float64(filter.SizeBytes())/float64(len(blocked)))

	// Whoever receives the bytes queries them where they lie.
	data, err := filter.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	view, err := ribbon.NewView(data)
	if err == nil {
		err = view.Verify()
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(view.Select(nil, bloom.Strings([]string{"go.dev", "host7.example"})))
	// Output:
	// rate 0.0078125 in 7.03 bits a key
	// [1]
}
