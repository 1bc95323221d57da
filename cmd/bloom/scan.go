package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/cli/values"
)

const columnsHelp = `With --field, the key is a field of each record, or several together. Fields are
split at white space, at --delimiter or, with --csv, at commas outside quotes.`

// A syntax is the flags that say how files are cut into keys.
type syntax struct{ lines.Syntax }

// addFlags makes c a command that reads keys. It takes c's PersistentPreRunE.
func (s *syntax) addFlags(c *cobra.Command) {
	delimiter := values.NewFlag("C", lines.ParseDelimiter)
	c.Long += "\n\n" + columnsHelp
	c.Flags().BoolVar(&s.Raw, "raw", false, "take each line's exact bytes: keep spaces, CRs, marks and blank lines")
	c.Flags().BoolVarP(&s.Null, "null-data", "z", false, "keys end in NUL instead of a line feed; implies --raw")
	c.Flags().StringSliceVar(&s.Fields, "field", nil, "the key's `FIELDS`: numbers from 1 or a header's names, with commas between")
	c.Flags().BoolVar(&s.CSV, "csv", false, "read CSV: a field in quotes may hold delimiters and line breaks")
	c.Flags().Var(delimiter, "delimiter", `the character between fields, or \t (default white space; for --csv, a comma)`)
	c.Flags().BoolVar(&s.Header, "header", false, "the first row is a header; a field's name implies it")
	c.PersistentPreRunE = func(c *cobra.Command, _ []string) error {
		s.Delimiter = delimiter.Value
		err := s.Check()
		if c.Flags().Changed("field") && len(s.Fields) == 0 {
			err = errors.New("--field is empty")
		}
		if err != nil {
			return usageError(c, err)
		}
		return nil
	}
}

// scan gives use the keys of the files in order.
func (s syntax) scan(paths []string, p *progress, use func(*lines.Batch) error) error {
	return scanWith(&lines.Scanner{Syntax: s.Syntax}, paths, p, use)
}

func scanWith(scanner *lines.Scanner, paths []string, p *progress, use func(*lines.Batch) error) error {
	defer p.clear()
	scanner.Warn = func(warning string) {
		p.clear()
		warn(warning)
	}
	for _, path := range paths {
		if err := withInput(path, func(r io.Reader) error { return scanner.Scan(p.watch(r), inputName(path), use) }); err != nil {
			return err
		}
	}
	return nil
}
