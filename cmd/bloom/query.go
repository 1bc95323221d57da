package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/lines"
)

type query struct {
	syntax
	size          *sizing
	lists         []string
	invert, count bool
}

func queryCommand() *cobra.Command {
	q := query{size: newSizing()}
	c := &cobra.Command{
		Use:   "query [-v] [-c] (FILTER | --keys LIST) [FILE...]",
		Short: "Print the lines that may be in a filter",
		Long: `Print the lines of the files, or of standard input, that may be in the filter:
all that are in it, and the filter's rate of the others. Lines are printed as
they came, and as soon as they come. The LIST of --keys always has a key on
each line.

The exit code is 0 if some line was selected, 1 if none was, and 2 on an error.`,
		Example: `  bloom query --keys blocklist.txt visits.txt
  bloom query --keys customers.txt --csv --field email export.csv
  bloom query -v seen.bloom candidates.txt.gz
  tail -f hosts.log | bloom query blocklist.bloom`,
		DisableFlagsInUseLine: true,
		RunE:                  q.run,
	}
	c.Flags().StringArrayVar(&q.lists, "keys", nil, "build the filter in memory from the lines of `LIST`; may be repeated")
	c.Flags().BoolVarP(&q.invert, "invert-match", "v", false, "select the lines that are certainly not in the filter")
	c.Flags().BoolVarP(&q.count, "count", "c", false, "print only the number of selected lines")
	q.size.addCapacityFlag(c)
	q.size.addRateFlag(c)
	q.size.addSeedFlag(c)
	q.addFlags(c)
	return c
}

func (q *query) run(c *cobra.Command, args []string) error {
	f, paths, err := q.filter(c, args)
	if err != nil {
		return err
	}
	var selected int64
	if q.count {
		selected, err = q.printCount(f, paths)
	} else {
		selected, err = q.printChosen(paths, f.Seed(), q.invert, f.MayContainBatch)
	}
	if err == nil && selected == 0 {
		return errNoLines
	}
	return err
}

// filter returns the filter that the command line names, and the files to query.
func (q *query) filter(c *cobra.Command, args []string) (f *bloom.Filter, paths []string, err error) {
	sources := q.lists
	switch {
	case len(q.lists) > 0 && len(q.Fields) > 1:
		return nil, nil, usageError(c, errors.New("a key of several fields matches no line of --keys; choose one field, "+
			"or make a FILTER with bloom build and as many fields"))
	case len(q.lists) > 0:
	case len(args) == 0:
		return nil, nil, usageError(c, errors.New("query needs a FILTER or --keys LIST"))
	case q.size.hasCapacity() || c.Flags().Changed("rate") || c.Flags().Changed("seed"):
		return nil, nil, usageError(c, errors.New("--capacity, --rate and --seed go with --keys: a FILTER has its own"))
	default:
		sources, args = args[:1], args[1:]
	}
	paths = orStandardInput(args)
	if err := checkInputs(slices.Concat(sources, paths)...); err != nil {
		return nil, nil, err
	}
	if len(q.lists) > 0 {
		if f, err = build(sources, syntax{q.WholeLines()}, q.size); err == nil && q.size.hasCapacity() {
			warnIfOverfull("the filter of --keys", f)
		}
	} else {
		f, err = load(sources[0])
	}
	return f, paths, err
}

func (q *query) printCount(f *bloom.Filter, paths []string) (selected int64, err error) {
	bitmap := make([]byte, lines.BatchKeys/8)
	err = q.scan(paths, newProgress(paths), func(b *lines.Batch) error {
		hits := f.MayContainBitmap(b.Keys(f.Seed()), bitmap)
		if q.invert {
			hits = len(b.Records) - hits
		}
		selected += int64(hits)
		return nil
	})
	if err != nil {
		return 0, err
	}
	return selected, printResult(fmt.Sprintln(selected))
}
