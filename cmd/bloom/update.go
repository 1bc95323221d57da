package main

import (
	"errors"
	"io/fs"
	"math"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/compressed"
)

var errNotInPlace = errors.New("the filter is changed in its file, so it cannot be - or compressed")

// inPlace returns the destination of a filter that is read, changed and written back.
func inPlace(path string) (*destination, error) {
	if path == standardStream || compressed.Suffix(path) == ".gz" {
		return nil, errNotInPlace
	}
	return fileAt(path)
}

// loadOld reads the locked file.
func (d *destination) loadOld() (loaded, error) {
	switch {
	case d.old == nil:
		return loaded{}, named(d.path, fs.ErrNotExist)
	case compressed.Check(d.old.header, d.path) != nil:
		return loaded{}, named(d.path, errNotInPlace)
	}
	return d.load(d.path)
}

// updating makes c a command that changes its FILTER by the keys of its FILEs.
func updating(c *cobra.Command, change func(f filter, path string, source keySource) error) *cobra.Command {
	var input syntax
	input.addFlags(c)
	c.Args, c.DisableFlagsInUseLine = operands(1, math.MaxInt), true
	c.RunE = func(_ *cobra.Command, args []string) error {
		path, paths := args[0], orStandardInput(args[1:])
		d, err := inPlace(path)
		if err != nil {
			return err
		}
		if err := checkInputs(append([]string{path}, paths...)...); err != nil {
			return err
		}
		return d.replace(func() (filter, error) {
			old, err := d.loadOld()
			if err != nil {
				return nil, err
			}
			return old.filter, change(old.filter, path, input.keysOf(paths))
		})
	}
	return c
}
