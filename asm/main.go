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

	"github.com/bloom/bloom/asm/batch"
	"github.com/bloom/bloom/asm/bitmap"
	"github.com/bloom/bloom/asm/bloom"
	"github.com/bloom/bloom/asm/cuckoo"
	"github.com/bloom/bloom/asm/internal/emit"
	"github.com/bloom/bloom/asm/parquet"
	"github.com/bloom/bloom/asm/ribbon"
	"github.com/bloom/bloom/asm/rows"
	"github.com/bloom/bloom/asm/sieve"
)

var packages = map[string]func(){
	"batch":   batch.Kernels,
	"bitmap":  bitmap.Kernels,
	"bloom":   bloom.Kernels,
	"cuckoo":  cuckoo.Kernels,
	"parquet": parquet.Kernels,
	"ribbon":  ribbon.Kernels,
	"rows":    rows.Kernels,
	"sieve":   sieve.Kernels,
}

func main() {
	name := flag.String("kernels", "", "the package to write for, by its folder here")
	flag.Parse()
	kernels, known := packages[*name]
	if !known {
		log.Fatalf("no kernels for %q", *name)
	}
	ConstraintExpr("!purego")
	kernels()
	emit.Write()
}
