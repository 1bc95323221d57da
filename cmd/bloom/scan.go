package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/lines"
)

// A syntax is the flags that say how files are cut into keys.
type syntax struct{ lines.Syntax }

func (s *syntax) addFlags(c *cobra.Command) {
	c.Flags().BoolVar(&s.Raw, "raw", false, "take each line's exact bytes: keep spaces, CRs, marks and blank lines")
	c.Flags().BoolVarP(&s.Null, "null-data", "z", false, "keys end in NUL instead of a line feed; implies --raw")
}

// scan gives use the keys of the files in order.
func (s syntax) scan(paths []string, p *progress, use func(*lines.Batch) error) error {
	defer p.clear()
	scanner := lines.Scanner{Syntax: s.Syntax, Warn: func(warning string) {
		p.clear()
		warn(warning)
	}}
	for _, path := range paths {
		if err := withInput(path, func(r io.Reader) error { return scanner.Scan(p.watch(r), inputName(path), use) }); err != nil {
			return err
		}
	}
	return nil
}
