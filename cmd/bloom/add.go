package main

import (
	"errors"
	"io/fs"
	"math"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/compressed"
)

func addCommand() *cobra.Command {
	var input syntax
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
			paths := orStandardInput(args[1:])
			if err := checkInputs(paths...); err != nil {
				return err
			}
			return update(args[0], func(f *bloom.Filter) error {
				_, err := addKeys(f, paths, input)
				return err
			})
		},
	}
	input.addFlags(c)
	return c
}

// update replaces the filter at path with what change makes of it.
func update(path string, change func(*bloom.Filter) error) error {
	errNotInPlace := errors.New("the filter is changed in its file, so FILTER cannot be - or compressed")
	if path == standardStream || compressed.Suffix(path) == ".gz" {
		return errNotInPlace
	}
	if err := checkInputs(path); err != nil {
		return err
	}
	d, err := fileAt(path)
	if err != nil {
		return err
	}
	return d.replace(func() (*bloom.Filter, error) {
		switch {
		case d.old == nil:
			return nil, named(path, fs.ErrNotExist)
		case compressed.Check(d.old.header, path) != nil:
			return nil, named(path, errNotInPlace)
		}
		f, err := d.load(path)
		if err != nil {
			return nil, err
		}
		return f, change(f)
	})
}
