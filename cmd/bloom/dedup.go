package main

import (
	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
)

func dedupCommand() *cobra.Command {
	var input syntax
	size := newSizing()
	c := &cobra.Command{
		Use:   "dedup [--rate R] --capacity N [FILE...]",
		Short: "Print each line the first time that it is seen",
		Long: `Print the lines of the files, or of standard input, in order and without repeats,
in a fixed amount of memory. Unless --raw is given, spaces around a line do not
count, and blank lines are dropped.

A false positive drops a line that was never seen: up to the rate of them at
the capacity, and more past it. Where no line may be lost, use sort -u.`,
		Example: `  bloom dedup --capacity 10M --rate 1e-6 urls.txt > distinct.txt
  bloom dedup --capacity 1M --rate 1e-6 --csv --field 1,2 orders.csv`,
		DisableFlagsInUseLine: true,
		PreRunE:               size.requireCapacity,
		RunE: func(_ *cobra.Command, args []string) error {
			paths := orStandardInput(args)
			if err := checkInputs(paths...); err != nil {
				return err
			}
			seen, err := size.newFilter(size.capacity.Value)
			if err != nil {
				return err
			}
			return dedup(seen, paths, input)
		},
	}
	size.addCapacityFlag(c)
	size.addRateFlag(c)
	size.addSeedFlag(c)
	input.addFlags(c)
	return c
}

// dedup warns as soon as it is overfull, since a stream may never end, and again
// at the end if that has got worse.
func dedup(seen *bloom.Filter, paths []string, input syntax) error {
	const name = "the filter of lines seen"
	var added, warnedAt int64
	nextCheck := seen.Plan().Capacity
	_, err := input.printChosen(paths, seen.Seed(), true, func(keys bloom.Keys, out []bool) int {
		hits := seen.TestAndAddBatch(keys, out)
		if added += int64(keys.Len() - hits); warnedAt == 0 && added > nextCheck {
			if nextCheck = added + added/16; warnIfOverfull(name, seen) { // A check reads the whole filter.
				warnedAt = added
			}
		}
		return hits
	})
	if err == nil && added > warnedAt {
		warnIfOverfull(name, seen)
	}
	return err
}
