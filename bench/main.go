// Command bench times package bloom against its peers, in turns in one run. It
// prints tables, and writes benchstat's format and the plots. With -compare it
// prints only the tables that compare CPUs, in about two minutes.
// docs/performance.md gives the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/klauspost/cpuid/v2"

	"github.com/bloom/bloom"
)

var (
	cellPattern, sidePattern = new(regexp.Regexp), new(regexp.Regexp)

	turns  = flag.Int("turns", 15, "how many turns each side gets; its best counts")
	outDir = flag.String("out", "results", "the `directory` for bench.txt and the plots")
)

func main() {
	log.SetFlags(0)
	flag.TextVar(cellPattern, "run", regexp.MustCompile(""), "time only the cells whose names match this `regexp`")
	flag.TextVar(sidePattern, "with", regexp.MustCompile(""), "time only the filters whose names match this `regexp`")
	flag.Parse()
	if *comparing {
		compare(&report{tables: os.Stdout, best: map[string]float64{}})
		return
	}

	check(os.MkdirAll(*outDir, 0o777))
	file := must(os.Create(filepath.Join(*outDir, "bench.txt")))
	r := &report{tables: os.Stdout, benchstat: file, best: map[string]float64{}}
	about := fmt.Sprintf("goos: %s\ngoarch: %s\ncpu: %s, family %d, model %d\nkernel: %s\ngo: %s\n", runtime.GOOS, runtime.GOARCH,
		cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model, bloom.Kernel(), runtime.Version())
	fmt.Print(about)
	must(file.WriteString(about))

	for _, suite := range []func(*report){timeGrid, timeLowRate, timeSync, timeStreams, timeCuckoo, timeStorage, timeDatabase, timeParquet, timeEthereum, timeBitsAndBlooms, timeRibbon, timePureGo} {
		suite(r)
	}
	check(file.Close())
	drawPlots(r, *outDir)
}

// timePureGo runs this program again as the purego tag builds it and its peers.
func timePureGo(r *report) {
	if wanted("PureGo") {
		r.note("\nPureGo: built with -tags purego\n")
		child := exec.Command("go", "run", "-tags", "purego", ".", "-turns", fmt.Sprint(*turns), "-out", filepath.Join(*outDir, "purego"),
			"-run", "^(Query|Insert)/.*batch=4096(/hits=(0|100))?$", "-with", "parquet-go$")
		child.Stdout, child.Stderr = r.tables, os.Stderr
		check(child.Run())
	}
}

// A benchmark that cannot be set up, or whose sides answer wrongly, has no result.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
