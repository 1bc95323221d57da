// Join pushes a filter of a hash join's build side down to the scan of its probe
// side, so that most rows without a partner never reach the hash table. The keys
// are read in place from Arrow arrays: sliced, with nulls, and of two columns. The
// scan refines a selection with each column in turn, one of them of string views.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/bloom/bloom/examples/internal/input"
)

func main() {
	buildPath := flag.String("build", "", "CSV `file` of the smaller table, with a header")
	probePath := flag.String("probe", "", "CSV `file` of the larger table, with a header")
	on := flag.String("on", "", "the `columns` to join on, with commas between")
	input.ParseFlags()
	if err := run(*buildPath, *probePath, *on); err != nil {
		log.Fatal(err)
	}
}

func run(buildPath, probePath, on string) error {
	build, probe, err := load(buildPath, probePath, on)
	if err != nil {
		return err
	}
	pairs := 0
	s, err := hashJoin(build, probe, func(_, _ int) { pairs++ })
	if err != nil {
		return err
	}
	fmt.Printf("%d build rows, in filters of %d bytes\n", build.rows(), s.filterBytes)
	fmt.Printf("%d probe rows, of which %d have a partner, in %d pairs\n", probe.rows(), s.matched, pairs)
	fmt.Printf("rows that reached the hash table: %d (%d false positives); the scan dropped %d\n",
		s.lookups, s.lookups-s.matched, probe.rows()-s.lookups)
	return nil
}

func load(buildPath, probePath, on string) (build, probe columns, err error) {
	switch {
	case buildPath == "" && probePath == "" && on == "":
		random := rand.New(rand.NewPCG(1, 2))
		return makeTable(random, 20_000, 100_000), makeTable(random, 1_000_000, 100_000), nil
	case buildPath == "" || probePath == "" || on == "":
		return nil, nil, errors.New("give all of -build, -probe and -on, or none")
	}
	build, errBuild := readCSV(buildPath, strings.Split(on, ","))
	probe, errProbe := readCSV(probePath, strings.Split(on, ","))
	return build, probe, errors.Join(errBuild, errProbe)
}

// makeTable returns a region and a customer number for each row, a few of them null.
func makeTable(random *rand.Rand, rows, customers int) columns {
	regions := []string{"africa", "the americas and the caribbean", "asia", "europe", "australia and oceania"}
	names, hasName := make([]string, rows), make([]bool, rows)
	numbers, hasNumber := make([]int64, rows), make([]bool, rows)
	for row := range rows {
		names[row], hasName[row] = regions[random.IntN(len(regions))], random.IntN(50) > 0
		numbers[row], hasNumber[row] = int64(random.IntN(customers)), random.IntN(50) > 0
	}
	region, customer := array.NewStringViewBuilder(memory.DefaultAllocator), array.NewInt64Builder(memory.DefaultAllocator)
	defer region.Release()
	defer customer.Release()
	region.AppendValues(names, hasName)
	customer.AppendValues(numbers, hasNumber)
	return columns{region.NewArray(), customer.NewArray()}
}
