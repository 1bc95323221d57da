// Command asm writes the amd64 kernels of one package. Run it through go
// generate in the repository's root.
//
// It imports none of those packages, so it runs even when their assembly is
// missing or broken. It spells out each signature, and go vet compares them
// with the declarations, which also say what each kernel assumes.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"

	"github.com/bloom/bloom/asm/cuckoo"
	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/asm/ribbon"
	"github.com/bloom/bloom/asm/sieve"
)

func main() {
	name := flag.String("kernels", "", "the package to write for: bloom, batch, bitmap, cuckoo, parquet, ribbon or sieve")
	flag.Parse()
	kernels, known := map[string]func(){"bloom": bloomKernels, "batch": hashingKernels, "bitmap": expand, "cuckoo": cuckoo.Kernels, "parquet": parquetKernels, "ribbon": ribbon.Kernels, "sieve": sieve.Kernels}[*name]
	if !known {
		log.Fatalf("no kernels for %q", *name)
	}
	ConstraintExpr("!purego")
	kernels()
	emit.Write()
}

func bloomKernels() {
	for _, u := range emit.Units {
		for _, s := range sources(u) {
			query(u, s)
			add(u, s)
			testAndAdd(u, s)
		}
	}
	for _, kind := range []string{"Hash", "Int"} {
		querySingle(kind)
		addSingle(kind)
	}
	unite()
	countBits()
}

func hashingKernels() {
	for _, u := range emit.Units {
		hashInts(u)
		hashTiny(u)
		hashShort(u)
	}
	hashWide()
	hashStrings()
	hashSlices()
	hashOffsets(32)
	hashOffsets(64)
}
