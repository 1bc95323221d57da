package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/message"
	"github.com/bloom/bloom/internal/cli/values"
	"github.com/bloom/bloom/internal/stored"
)

const allKinds = "all"

func sizeCommand() *cobra.Command {
	size := newShape()
	c := &cobra.Command{
		Use:   "size [--kind K] --capacity N [--rate R]",
		Short: "Show what a filter would cost, without making it",
		Example: `  bloom size --capacity 1e9 --rate 0.1%
  bloom size --kind all --capacity 10M`,
		Args:                  operands(0, 0),
		DisableFlagsInUseLine: true,
		PreRunE:               size.requireCapacity,
	}
	kind := addKindFlag(c, allKinds)
	size.addCapacityFlag(c)
	size.addRateFlag(c)
	c.RunE = func(*cobra.Command, []string) error {
		if kind.Value == allKinds {
			return compareKinds(size.capacity.Value, size.rate.Value)
		}
		cost, err := kindNamed(kind.Value).cost(size.capacity.Value, size.rate.Value)
		if err != nil {
			return err
		}
		return printResult(cost.String())
	}
	return c
}

// compareKinds fails only if no kind can be made.
func compareKinds(capacity int, rate float64) error {
	var table, refusals strings.Builder
	var first error
	for _, k := range kinds {
		if cost, err := k.cost(capacity, rate); err != nil {
			first = cmp.Or(first, err)
			fmt.Fprintf(&refusals, "%-8s %s\n", k.name, message.Of(err))
		} else {
			fmt.Fprintf(&table, "%-8s %-49s can %s\n", k.name, cost.size(), k.can)
		}
	}
	if table.Len() == 0 {
		return first
	}
	return printResult(table.String() + refusals.String())
}

// A cost is the size of a filter, and what it is sized for.
type cost struct {
	body     int64 // the bytes after the header
	capacity int64
	rate     float64
	details  string // the kind's own facts
}

func (c cost) size() string {
	size := describeSize(c.body + stored.HeaderBytes)
	if c.capacity > 0 {
		size += fmt.Sprintf(", %.1f bits a key", 8*float64(c.body)/float64(c.capacity))
	}
	return size
}

func (c cost) String() string {
	return facts("size", c.size()) + c.details + facts("capacity", c.capacity, "rate asked", values.Percent(c.rate))
}
