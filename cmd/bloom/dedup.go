package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/cli/values"
)

// streamRate is dedup's default where no --capacity is given.
const streamRate = 1e-6

type dedup struct {
	syntax
	size   *shape
	window *values.Flag[int]
	state  string
}

func dedupCommand() *cobra.Command {
	d := dedup{size: newShape(), window: values.Capacity()}
	c := &cobra.Command{
		Use:   "dedup [--rate R] [--capacity N | --window N] [--state FILE] [FILE...]",
		Short: "Print each line the first time that it is seen",
		Long: `Print the lines of the files, or of standard input, in order and without repeats.
Unless --raw is given, spaces around a line do not count, and blank lines are
dropped. Memory grows by some bytes for each distinct line. It is fixed with
--capacity, and with --window, which forgets old lines and can run for ever.

A false positive drops a line that was never seen: up to the rate of them, and
more past a --capacity. Where no line may be lost, use sort -u.

The FILE of --state is saved at the end, and on SIGINT and SIGTERM. It never
holds a line that could not be written. Later runs need no other flag, except
those that say what a key is.`,
		Example: `  bloom dedup urls.txt > distinct.txt
  bloom dedup --csv --field 1,2 orders.csv
  tail -f events.log | bloom dedup --window 1M
  bloom dedup --state seen.bloom today.txt`,
		DisableFlagsInUseLine: true,
		RunE:                  d.run,
	}
	d.size.addCapacityFlag(c)
	c.Flags().Var(d.window, "window", "remember the last N distinct keys, and at most about 2N")
	c.Flags().StringVar(&d.state, "state", "", "remember the keys between runs in this `FILE`, which is created if need be")
	c.Flags().Var(d.size.rate, "rate", "the share of new lines that may be dropped (default 1e-6; with --capacity, 1%)")
	c.Flags().Lookup("rate").DefValue = ""
	d.size.addSeedFlag(c)
	d.addFlags(c)
	return c
}

func (d *dedup) hasWindow() bool { return d.window.String() != "" }

func (d *dedup) run(c *cobra.Command, args []string) error {
	hasRate := c.Flags().Changed("rate")
	switch {
	case d.hasWindow() && d.size.hasCapacity():
		return usageError(c, errors.New("--window forgets old keys and --capacity keeps all: give one of them"))
	case d.hasWindow() && d.window.Value == 0:
		return usageError(c, errors.New("--window must be at least 1"))
	case c.Flags().Changed("state") && d.state == "":
		return usageError(c, errors.New("--state is empty"))
	case !hasRate && !d.size.hasCapacity():
		d.size.rate.Value = streamRate
	}
	paths := orStandardInput(args)
	if err := checkInputs(paths...); err != nil {
		return err
	}
	if d.state != "" {
		return d.runWithState(paths, hasRate)
	}
	seen, err := d.newFilter()
	if err != nil {
		return err
	}
	out, present := newPrinter(), make([]bool, lines.BatchKeys)
	return d.scanWatching(paths, seen, 0, func(b *lines.Batch) (int, error) {
		hits := seen.TestAndAddBatch(b.Keys(seen.Seed()), present)
		_, err := out.print(b.Records, present, false)
		return hits, err
	})
}

func (d *dedup) newFilter() (openFilter, error) {
	switch {
	case d.hasWindow():
		return newWindow(d.window.Value, d.size)
	case d.size.hasCapacity():
		return newBloom(d.size.capacity.Value, d.size)
	default:
		return newGrowing(d.size)
	}
}

// scanWatching gives sift the batches, for a filter that has that many keys already.
// It warns as soon as the filter is overfull, since a stream may never end, and again
// at the end if that has got worse.
func (d *dedup) scanWatching(paths []string, seen filter, keys int64, sift func(*lines.Batch) (repeats int, err error)) error {
	const name = "the filter of lines seen"
	var nextCheck, warnedAt int64
	if f, ok := seen.(bloomFilter); ok {
		nextCheck = f.Plan().Capacity
	}
	err := d.scanToPrint(paths, func(b *lines.Batch) error {
		repeats, err := sift(b)
		if keys += int64(len(b.Records) - repeats); warnedAt == 0 && keys > nextCheck {
			if nextCheck = keys + keys/16; warnIfOverfull(name, seen) { // A check reads the whole filter.
				warnedAt = keys
			}
		}
		return err
	})
	if err == nil && keys > warnedAt {
		warnIfOverfull(name, seen)
	}
	return err
}
