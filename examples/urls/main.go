// Urls checks URLs against a blocklist as a browser might. It probes a filter
// for every host suffix and path prefix, and confirms each hit in the full list.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/bloom/bloom/examples/internal/input"
)

func main() {
	blockPath := flag.String("block", "", "`file` of hosts and URLs to block, one on a line")
	urlsPath := flag.String("urls", "", "`file` of URLs to check, one on a line")
	input.ParseFlags()
	if err := run(*blockPath, *urlsPath); err != nil {
		log.Fatal(err)
	}
}

func run(blockPath, urlsPath string) (err error) {
	entries, links := makeLinks(50_000)
	if blockPath != "" {
		if entries, err = input.Parse(blockPath, parseLink); err != nil {
			return err
		}
	}
	if urlsPath != "" {
		if links, err = input.Parse(urlsPath, parseLink); err != nil {
			return err
		}
	}
	b, err := newBlocklist(entries)
	if err != nil {
		return err
	}

	blocked, listBytes := 0, 0
	for _, l := range links {
		if entry, ok := b.match(l); ok {
			blocked++
			if urlsPath != "" {
				fmt.Println(l, "is blocked by", entry)
			}
		}
	}
	for entry := range b.exact {
		listBytes += len(entry)
	}
	fmt.Printf("%d entries: %d bytes as text, %d as a filter\n", len(b.exact), listBytes, b.filter.SizeBytes())
	fmt.Printf("%d URLs, %d blocked\n", len(links), blocked)
	fmt.Printf("%d candidates, of which the full list was asked for %d (%d false positives)\n",
		b.probes, b.confirmations, b.confirmations-blocked)
	return nil
}

// makeLinks returns n entries, and n URLs of which a few percent are blocked.
func makeLinks(n int) (entries, links []link) {
	random := rand.New(rand.NewPCG(1, 2))
	site := func() string { return fmt.Sprintf("site%d.example", random.IntN(20*n)) }
	folder := func() string { return fmt.Sprintf("/folder%d", random.IntN(3)) }
	for range n {
		kinds := []link{{host: site()}, {host: "www." + site()}, {host: site(), path: folder()}}
		entries = append(entries, kinds[random.IntN(len(kinds))])
		links = append(links, link{host: "www." + site(), path: folder() + "/page.html", query: "?id=7"})
	}
	return entries, links
}
