package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// A misuse is an error in the command line.
type misuse struct {
	error
	help string // lines to print below it, which hold nothing that the user gave
}

func usageError(c *cobra.Command, err error) error {
	return &misuse{err, fmt.Sprintf("usage: %s\nrun '%s --help' for more", c.UseLine(), c.CommandPath())}
}

// withSuggestions makes a misuse of cobra's error for an unknown command, in which
// the command is quoted and suggestions follow on other lines.
func withSuggestions(err error) error {
	if first, help, found := strings.Cut(err.Error(), "\n"); found && !errors.As(err, new(*misuse)) {
		return &misuse{errors.New(first), help}
	}
	return err
}

// operands accepts from least to most operands. The first is a filter.
func operands(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(c, fmt.Errorf("%s needs a FILTER", c.Name()))
		case len(args) > most:
			return usageError(c, fmt.Errorf("unexpected operand %q", args[most]))
		}
		return nil
	}
}
