package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/fullness"
	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/memory"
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
  bloom build --delimiter : --field 1 -o pwned.bloom hashes.txt
  zcat urls-*.gz | bloom build --rate 0.1% --capacity 50M -o urls.bloom`,
		DisableFlagsInUseLine: true,
	}
	var input syntax
	size, output := newSizing(), addOutputFlag(c)
	size.addCapacityFlag(c)
	size.addRateFlag(c)
	size.addSeedFlag(c)
	input.addFlags(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		paths := orStandardInput(args)
		d, err := outputTo(c, *output)
		if err != nil {
			return err
		}
		if err := checkInputs(paths...); err != nil {
			return err
		}
		f, err := build(paths, input, size)
		if err != nil {
			return err
		}
		return d.replace(func() (*bloom.Filter, error) { return f, nil })
	}
	return c
}

func build(paths []string, input syntax, size *sizing) (f *bloom.Filter, err error) {
	var count int64
	if !size.hasCapacity() {
		f, count, err = buildCounting(paths, input, size)
	} else if f, err = size.newFilter(size.capacity.Value); err == nil {
		count, err = addKeys(f, paths, input)
	}
	if err == nil && count == 0 {
		warn(fullness.EmptyWarning)
	}
	return f, err
}

func addKeys(f *bloom.Filter, paths []string, input syntax) (count int64, err error) {
	err = input.scan(paths, newProgress(paths), func(b *lines.Batch) error {
		f.AddBatch(b.Keys(f.Seed()))
		count += int64(len(b.Records))
		return nil
	})
	return count, err
}

func buildCounting(paths []string, input syntax, size *sizing) (f *bloom.Filter, count int64, err error) {
	hashes, total, err := collectHashes(paths, input, size)
	if err != nil {
		return nil, 0, err
	}
	if f, err = size.newFilter(total); err != nil {
		return nil, 0, err
	}
	for _, page := range hashes {
		f.AddBatch(bloom.Hashes(page))
	}
	return f, int64(total), nil
}

// collectHashes keeps each key's hash until it is known how many there are, in
// pages that never have to be moved.
func collectHashes(paths []string, input syntax, size *sizing) (pages [][]uint64, count int, err error) {
	const pageKeys, hashBytes = 512 * lines.BatchKeys, 8
	err = input.scan(paths, newProgress(paths), func(b *lines.Batch) error {
		keys := b.Keys(size.seed.Value)
		if len(pages) == 0 || len(pages[len(pages)-1])+keys.Len() > pageKeys {
			plan, _ := bloom.PlanFor(count+pageKeys, size.rate.Value) // Making the filter reports a rate that is out of reach.
			if err := memory.CheckGrowth(int64(count)*hashBytes, pageKeys*hashBytes+plan.Bytes); err != nil {
				return fmt.Errorf("out of memory after %d keys (%w); with --capacity, only the filter needs memory", count, err)
			}
			pages = append(pages, make([]uint64, 0, pageKeys))
		}
		page := &pages[len(pages)-1]
		*page = (*page)[:len(*page)+keys.Len()]
		keys.Hash((*page)[len(*page)-keys.Len():], size.seed.Value)
		count += keys.Len()
		return nil
	})
	return pages, count, err
}
