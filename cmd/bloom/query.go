package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/cli/values"
)

type query struct {
	syntax
	size          *shape
	lists         []string
	format        *values.Flag[string]
	invert, count bool
	integers      bool
}

func queryCommand() *cobra.Command {
	q := query{size: newShape()}
	c := &cobra.Command{
		Use:   "query [-v] [-c] ([--format F] FILTER | --keys LIST) [FILE...]",
		Short: "Print the lines that may be in a filter",
		Long: `Print the lines of the files, or of standard input, that may be in the filter:
all that are in it, and the filter's rate of the others. Lines are printed as
they came, and as soon as they come. The LIST of --keys always has a key on
each line.

Another system's FILTER needs --format. Keys are then taken as strings, in UTF-8,
or with --int64 as 64-bit integers: a long for Guava and Spark, and 8 big-endian
bytes for bitsandblooms. The file does not say which it holds, and the wrong
choice misses its keys.

The exit code is 0 if some line was selected, 1 if none was, and 2 on an error.`,
		Example: `  bloom query --keys blocklist.txt visits.txt
  bloom query --keys customers.txt --csv --field email export.csv
  bloom query -v seen.bloom candidates.txt.gz
  bloom query --format spark --int64 ids.bin ids.txt
  tail -f hosts.log | bloom query blocklist.bloom`,
		DisableFlagsInUseLine: true,
		RunE:                  q.run,
	}
	c.Flags().StringArrayVar(&q.lists, "keys", nil, "build the filter in memory from the lines of `LIST`; may be repeated")
	c.Flags().BoolVarP(&q.invert, "invert-match", "v", false, "select the lines that are certainly not in the filter")
	c.Flags().BoolVarP(&q.count, "count", "c", false, "print only the number of selected lines")
	q.format = addFormatFlag(c)
	c.Flags().BoolVar(&q.integers, "int64", false, "with --format, take keys as 64-bit integers instead of strings")
	q.size.addCapacityFlag(c)
	q.size.addRateFlag(c)
	q.size.addSeedFlag(c)
	q.addFlags(c)
	return c
}

func (q *query) run(c *cobra.Command, args []string) error {
	if err := q.checkFlags(c, args); err != nil {
		return usageError(c, err)
	}
	sources := q.lists
	if len(sources) == 0 {
		sources, args = args[:1], args[1:]
	}
	paths := orStandardInput(args)
	if err := checkInputs(slices.Concat(sources, paths)...); err != nil {
		return err
	}
	test, err := q.open(sources)
	if err != nil {
		return err
	}
	selected, err := q.choose(test, paths)
	if err == nil && q.count {
		err = printResult(fmt.Sprintln(selected))
	}
	if err == nil && selected == 0 {
		return errNoLines
	}
	return err
}

func (q *query) checkFlags(c *cobra.Command, args []string) error {
	hasKeys, hasFormat := len(q.lists) > 0, q.format.Value != ""
	switch {
	case q.integers && !hasFormat:
		return errors.New("--int64 goes with --format: bloom's own keys are text")
	case hasKeys && hasFormat:
		return errors.New("--format goes with a FILTER, and --keys takes a list: leave out one of them")
	case hasKeys && len(q.Fields) > 1:
		return errors.New("a key of several fields matches no line of --keys; choose one field, " +
			"or make a FILTER with bloom build and as many fields")
	case hasFormat && len(q.Fields) > 1:
		return errors.New("a key of several fields matches nothing in another system's filter; choose one field, " +
			"which holds the key as that system was given it")
	case hasKeys:
		return nil
	case len(args) == 0:
		return errors.New("query needs a FILTER or --keys LIST")
	case q.size.hasCapacity() || c.Flags().Changed("rate") || c.Flags().Changed("seed"):
		return errors.New("--capacity, --rate and --seed go with --keys: a FILTER has its own")
	}
	return nil
}

// A batchTest sets out[i] to whether record i's key may be in a filter.
type batchTest func(b *lines.Batch, out []bool) (hits int, err error)

// open returns the test of the filter that the command line names.
func (q *query) open(sources []string) (batchTest, error) {
	switch {
	case q.format.Value != "":
		f, err := loadForeign(sources[0], q.format.Value)
		if q.integers {
			return f.testIntegers, err
		}
		return f.testStrings, err
	case len(q.lists) > 0:
		f, err := kinds[0].buildFrom(syntax{q.WholeLines()}.keysOf(sources), q.size)
		if err == nil && q.size.hasCapacity() {
			warnIfOverfull("the filter of --keys", f)
		}
		return testOf(f), err
	default:
		f, err := load(sources[0])
		return testOf(f), err
	}
}

func testOf(f bloom.Querier) batchTest {
	return func(b *lines.Batch, out []bool) (int, error) { return f.MayContainBatch(b.Keys(f.Seed()), out), nil }
}

// choose counts the selected records and, unless only that is wanted, prints them.
func (q *query) choose(test batchTest, paths []string) (selected int64, err error) {
	out, present := newPrinter(), make([]bool, lines.BatchKeys)
	use := func(b *lines.Batch) error {
		hits, err := test(b, present)
		if q.invert {
			hits = len(b.Records) - hits
		}
		if selected += int64(hits); err == nil && !q.count {
			_, err = out.print(b.Records, present, !q.invert)
		}
		return err
	}
	if q.count {
		err = q.scan(paths, newProgress(paths), use)
	} else {
		err = q.scanToPrint(paths, use)
	}
	return selected, err
}
