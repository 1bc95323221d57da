package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/atomicfile"
)

func buildCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "build [--rate R] [--capacity N] [--seed S] -o FILTER [FILE...]",
		Short: "Make a filter of the lines of files",
		Long: `Make a filter of the lines of the files, or of standard input.

Without --capacity it is sized for the keys that are read, repeats included,
which takes 8 bytes of memory a key. With --capacity it takes only its own
size, and can leave room for bloom add. Filters that are to be merged need the
same --capacity, --rate and --seed.`,
		Example: `  bloom build -o words.bloom words.txt
  zcat urls-*.gz | bloom build --rate 0.1% --capacity 50M -o urls.bloom`,
		DisableFlagsInUseLine: true,
	}
	var lines syntax
	size, output := newSizing(), addOutputFlag(c)
	size.addCapacityFlag(c)
	size.addRateFlag(c)
	size.addSeedFlag(c)
	lines.addFlags(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		paths := orStandardInput(args)
		if err := checkOutput(c, *output); err != nil {
			return err
		}
		if err := checkInputs(paths...); err != nil {
			return err
		}
		f, err := build(paths, lines, size)
		if err != nil {
			return err
		}
		return replace(*output, func() (*bloom.Filter, error) { return f, nil })
	}
	return c
}

func build(paths []string, lines syntax, size *sizing) (*bloom.Filter, error) {
	if !size.hasCapacity() {
		return buildCounting(paths, lines, size)
	}
	f, err := size.newFilter(size.capacity.value)
	if err != nil {
		return nil, err
	}
	return f, addLines(f, paths, lines)
}

func addLines(f *bloom.Filter, paths []string, lines syntax) error {
	return lines.scan(paths, newProgress(paths), func(b *batch) error {
		f.AddBatch(bloom.Slices(b.keys))
		return nil
	})
}

// buildCounting keeps each key's hash until it knows how many there are, in runs
// that never have to be moved.
func buildCounting(paths []string, lines syntax, size *sizing) (*bloom.Filter, error) {
	const runKeys = 512 * batchKeys
	var runs [][]uint64
	count := 0
	err := lines.scan(paths, newProgress(paths), func(b *batch) error {
		if len(runs) == 0 || len(runs[len(runs)-1])+len(b.keys) > runKeys {
			runs = append(runs, make([]uint64, 0, runKeys))
		}
		run := &runs[len(runs)-1]
		*run = (*run)[:len(*run)+len(b.keys)]
		bloom.Slices(b.keys).Hash((*run)[len(*run)-len(b.keys):], size.seed.value)
		count += len(b.keys)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if count == 0 {
		warn("there are no keys, so the filter is empty")
	}
	f, err := size.newFilter(count)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		f.AddBatch(bloom.Hashes(run))
	}
	return f, nil
}

func addCommand() *cobra.Command {
	var lines syntax
	c := &cobra.Command{
		Use:   "add FILTER [FILE...]",
		Short: "Add the lines of files to a filter",
		Long: `Add the lines of the files, or of standard input, to a filter. The filter is
replaced atomically once all are read, and adds to one filter take turns.

A filter does not grow: build it with a --capacity that leaves room.`,
		Example:               `  bloom add blocklist.bloom today.txt`,
		Args:                  operands(1, math.MaxInt),
		DisableFlagsInUseLine: true,
		RunE: func(_ *cobra.Command, args []string) error {
			filter, paths := args[0], orStandardInput(args[1:])
			if filter == standardStream || isGzip(filter) {
				return errors.New("add changes a filter in its file, so FILTER cannot be - or compressed")
			}
			if err := checkInputs(append([]string{filter}, paths...)...); err != nil {
				return err
			}
			if err := atomicfile.Check(filter); err != nil {
				return named(filter, err)
			}
			return replace(filter, func() (*bloom.Filter, error) {
				f, err := load(filter)
				if err != nil {
					return nil, err
				}
				return f, addLines(f, paths, lines)
			})
		},
	}
	lines.addFlags(c)
	return c
}
