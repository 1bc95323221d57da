package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
)

// describe drops the library's prefix, which is also the command's.
func describe(err error) string {
	text := err.Error()
	for _, kind := range []error{bloom.ErrConfig, bloom.ErrTooLarge, bloom.ErrMismatch, bloom.ErrNotFilter, bloom.ErrVersion, bloom.ErrDamaged} {
		text = strings.Replace(text, kind.Error(), strings.TrimPrefix(kind.Error(), "bloom: "), 1)
	}
	return text
}

func usageError(c *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nrun '%s --help' for more", err, c.UseLine(), c.CommandPath())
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

func warn(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "bloom: warning: "+format+"\n", args...)
}

// fullness is how far a filter is filled.
type fullness struct {
	plan      bloom.Plan
	keys      int64
	saturated bool
	rate      float64
}

func fullnessOf(f *bloom.Filter) fullness {
	keys, saturated := f.EstimatedKeys()
	return fullness{f.Plan(), keys, saturated, f.EstimatedRate()}
}

// overfull leaves room for the chance in both estimates, so that a filter at
// its capacity is not reported.
func (u fullness) overfull() bool {
	capacity := float64(u.plan.Capacity)
	return u.saturated || float64(u.keys) > capacity+2*math.Sqrt(capacity) && u.rate > 1.02*u.plan.Rate
}

func (u fullness) describeKeys() string {
	if u.saturated {
		return fmt.Sprintf("at least %d", u.keys)
	}
	return fmt.Sprintf("about %d", u.keys)
}

func warnIfOverfull(name string, f *bloom.Filter) (warned bool) {
	u := fullnessOf(f)
	if u.overfull() {
		warn("%s is overfull: it has %s keys for a capacity of %d, and its rate is now %s instead of %s; make it with a larger --capacity",
			name, u.describeKeys(), u.plan.Capacity, percent(u.rate), percent(u.plan.Rate))
	}
	return u.overfull()
}

// percent writes a rate as --rate reads it.
func percent(rate float64) string {
	if rate < 1e-5 {
		return strconv.FormatFloat(rate, 'g', 3, 64)
	}
	return strconv.FormatFloat(100*rate, 'g', 3, 64) + "%"
}
