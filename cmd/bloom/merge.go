package main

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/fullness"
	"github.com/bloom/bloom/internal/cli/values"
)

func mergeCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "merge -o FILTER FILTER...",
		Short: "Make one filter of the keys of several",
		Long: `Make the filter of all the keys of several filters of --kind bloom. Build each
with the same --rate and --seed, and with the --capacity of them all together.
Where one's size is a multiple of another's, the result has the smaller size,
unless that would be overfull.`,
		Example: `  bloom build --capacity 2M -o monday.bloom monday.txt
  bloom build --capacity 2M -o tuesday.bloom tuesday.txt
  bloom merge -o week.bloom monday.bloom tuesday.bloom`,
		Args:                  operands(1, math.MaxInt),
		DisableFlagsInUseLine: true,
	}
	output := addOutputFlag(c)
	c.RunE = func(c *cobra.Command, paths []string) error {
		d, err := outputTo(c, *output)
		if err != nil {
			return err
		}
		if err := checkInputs(paths...); err != nil {
			return err
		}
		return d.replace(func() (filter, error) {
			union, err := merge(paths, d.loadMergeable)
			return bloomFilter{union}, err
		})
	}
	return c
}

func (d *destination) loadMergeable(path string) (*bloom.Filter, error) {
	old, err := d.load(path)
	if err != nil {
		return nil, err
	}
	f, ok := old.filter.(bloomFilter)
	if !ok {
		return nil, fmt.Errorf("%s is %s, and only those of --kind bloom can be merged; build one filter from all the lists instead",
			inputName(path), old.noun())
	}
	return f.Filter, nil
}

// merge holds two filters at a time.
func merge(paths []string, load func(path string) (*bloom.Filter, error)) (*bloom.Filter, error) {
	const advice = "build them with the same --capacity, --rate and --seed"
	// The smallest goes first: the others need only be multiples of it, not of each other.
	paths = slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return cmp.Compare(fileSize(a), fileSize(b)) })
	union, err := load(paths[0])
	if err != nil {
		return nil, err
	}
	smallest, folded := paths[0], false
	for _, path := range paths[1:] {
		runtime.GC()
		next, err := load(path)
		if err != nil {
			return nil, err
		}
		folded = folded || next.SizeBytes() != union.SizeBytes()
		if next.SizeBytes() < union.SizeBytes() { // One came through a pipe, or compressed.
			union, next, smallest, path = next, union, path, smallest
		}
		if err := union.Union(next); err != nil {
			return nil, fmt.Errorf("%s and %s: %w; %s", inputName(smallest), inputName(path), err, advice)
		}
	}
	// A fold cannot be undone, and the output may be one of the inputs.
	if estimate := fullness.Of(union); folded && estimate.Overfull() {
		return nil, fmt.Errorf("%s is too small: folded to its size, the filters would be overfull, with a rate of %s; %s",
			inputName(smallest), values.Percent(estimate.Rate), advice)
	}
	return union, nil
}

func fileSize(path string) int64 {
	info, err := statInput(path)
	if err != nil {
		return 0 // Loading it will say why.
	}
	return info.Size()
}
