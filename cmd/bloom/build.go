package main

import (
	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/fullness"
)

func buildCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "build [--kind K] [--rate R] [--capacity N] [--seed S] -o FILTER [FILE...]",
		Short: "Make a filter of the lines of files",
		Long: `Make a filter of the lines of the files, or of standard input.

Without --capacity it is sized for the keys that are read, repeats included,
which takes 8 bytes of memory a key. With --capacity it takes only its own
size, and can leave room for bloom add. Filters that are to be merged need the
same --capacity, --rate and --seed.

That is --kind bloom. The other kinds count a repeated line once. A growing
filter takes any number of keys later, and --capacity is only its first guess.
A cuckoo filter can remove keys. A ribbon is the smallest, and never changes.`,
		Example: `  bloom build -o words.bloom words.txt
  bloom build --delimiter : --field 1 -o pwned.bloom hashes.txt
  bloom build --kind cuckoo --capacity 1M -o sessions.bloom sessions.txt
  zcat urls-*.gz | bloom build --rate 0.1% --capacity 50M -o urls.bloom`,
		DisableFlagsInUseLine: true,
	}
	var input syntax
	size, output := newShape(), addOutputFlag(c)
	kind := addKindFlag(c)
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
		f, err := kindNamed(kind.Value).buildFrom(input.keysOf(paths), size)
		if err != nil {
			return err
		}
		return d.replace(func() (filter, error) { return f, nil })
	}
	return c
}

func (k kind) buildFrom(source keySource, s *shape) (filter, error) {
	f, count, err := k.build(source, s)
	if err == nil && count == 0 {
		warn(fullness.EmptyWarning)
	}
	return f, err
}
