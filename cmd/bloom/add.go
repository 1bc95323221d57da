package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
)

func addCommand() *cobra.Command {
	return updating(&cobra.Command{
		Use:   "add FILTER [FILE...]",
		Short: "Add the lines of files to a filter",
		Long: `Add the lines of the files, or of standard input, to a filter. The filter is
replaced atomically once all are read, and adds to one filter take turns.

Only a filter of --kind growing grows: build a Bloom or cuckoo filter with a
--capacity that leaves room. In a cuckoo filter, each add stores one more copy
of a key, however often its line is repeated.`,
		Example: `  bloom add blocklist.bloom today.txt`,
	}, add)
}

func add(f filter, path string, source keySource) error {
	switch f := f.(type) {
	case openFilter:
		_, err := source.addTo(f)
		return err
	case cuckooFilter:
		return source.distinct()(f.Seed(), func(keys bloom.Keys) error { return named(path, f.add(keys)) })
	default:
		return fmt.Errorf("%s is %s, which takes no more keys; build it anew from all of them, or with --kind growing", path, f.noun())
	}
}
