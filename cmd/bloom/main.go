// Command bloom builds, queries and combines Bloom filters of the lines of
// files. docs/command.md is its manual.
package main

import (
	"errors"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit codes are grep's.
const (
	exitNoLines = 1
	exitError   = 2
)

var errNoLines = errors.New("no line was selected")

func main() {
	root, help := rootCommand(), new(strings.Builder)
	root.SetOut(help) // Cobra would drop an error in writing it.
	c, err := root.ExecuteC()
	if err != nil && c == root {
		err = withSuggestions(err)
	}
	if err == nil && help.Len() > 0 {
		err = printResult(help.String())
	}
	switch interrupt := new(signaled); {
	case err == nil:
		return
	case errors.Is(err, errNoLines):
		os.Exit(exitNoLines)
	case errors.As(err, &interrupt):
		interrupt.die()
	case !errors.Is(err, syscall.EPIPE):
		report(err)
	}
	os.Exit(exitError)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bloom",
		Short: "Build, query and combine Bloom filters of lines",
		Long: `A Bloom filter tells from a few bits a key whether a line is certainly absent
from a list or may be in it. It never misses a key, and it passes a chosen
share of other lines: its rate.

Each line of a FILE is a key, without the spaces around it. With no FILE, or
for -, bloom reads standard input. A FILE named *.gz, *.zst, *.xz or *.bz2 is
decompressed.`,
		Example: `  bloom query --keys blocklist.txt visits.txt
  bloom dedup urls.txt
  bloom build --rate 0.1% -o blocklist.bloom blocklist.txt
  tail -f visits.txt | bloom query blocklist.bloom`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(c *cobra.Command, _ []string) error {
			return &misuse{errors.New("name a command"), "\n" + c.UsageString()}
		},
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	cobra.EnableCommandSorting = false
	root.AddCommand(buildCommand(), addCommand(), removeCommand(), queryCommand(), dedupCommand(),
		mergeCommand(), infoCommand(), sizeCommand(), benchCommand(), versionCommand())
	return root
}
