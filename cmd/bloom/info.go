package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/values"
)

// An object is what info --json prints. A seed in it is a string, since many readers
// of JSON round numbers to 53 bits.
type object = map[string]any

func infoCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "info [--json] [--format F] FILTER",
		Short: "Check a filter, and show its shape and how full it is",
		Example: `  bloom info blocklist.bloom
  bloom info --json blocklist.bloom | jq .estimated_keys
  bloom info --format guava users.bin`,
		Args:                  operands(1, 1),
		DisableFlagsInUseLine: true,
	}
	asJSON, format := c.Flags().Bool("json", false, "print one JSON object"), addFormatFlag(c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		text, fields, err := describeFile(args[0], format.Value)
		if err != nil {
			return err
		}
		if *asJSON {
			encoded, err := json.Marshal(fields)
			if err != nil {
				return err
			}
			text = string(encoded) + "\n"
		}
		return printResult(text)
	}
	return c
}

func describeFile(path, format string) (text string, fields any, err error) {
	if format != "" {
		f, err := loadForeign(path, format)
		if err == nil {
			text, fields = f.describe()
		}
		return text, fields, err
	}
	f, err := load(path)
	if err == nil {
		text, fields = f.describe(f.header)
	}
	return text, fields, err
}

// facts returns a line for each label and the value after it.
func facts(labelsAndValues ...any) string {
	var text strings.Builder
	for pair := range slices.Chunk(labelsAndValues, 2) {
		fmt.Fprintf(&text, "%-11s %v\n", fmt.Sprint(pair[0], ":"), pair[1])
	}
	return text.String()
}

func describeSize(size int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if amount := float64(size) / float64(int64(1)<<(30-10*i)); amount >= 1 {
			return fmt.Sprintf("%d bytes (%.1f %s)", size, amount, unit)
		}
	}
	return fmt.Sprintf("%d bytes", size)
}

func describeRate(rate float64, overfull bool) string {
	if overfull {
		return values.Percent(rate) + " (overfull)"
	}
	return values.Percent(rate)
}
