package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/values"
	"github.com/bloom/bloom/internal/layout"
)

func sizeCommand() *cobra.Command {
	size := newSizing()
	c := &cobra.Command{
		Use:                   "size --capacity N [--rate R]",
		Short:                 "Show what a filter would cost, without making it",
		Example:               `  bloom size --capacity 1e9 --rate 0.1%`,
		Args:                  operands(0, 0),
		DisableFlagsInUseLine: true,
		PreRunE:               size.requireCapacity,
		RunE: func(*cobra.Command, []string) error {
			plan, err := bloom.PlanFor(size.capacity.Value, size.rate.Value)
			if err != nil {
				return err
			}
			return printResult(describePlan(plan))
		},
	}
	size.addCapacityFlag(c)
	size.addRateFlag(c)
	return c
}

func describePlan(p bloom.Plan) string {
	size := fmt.Sprintf("%d bytes", p.Bytes+layout.HeaderBytes)
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if amount := float64(p.Bytes+layout.HeaderBytes) / float64(int64(1)<<(30-10*i)); amount >= 1 {
			size += fmt.Sprintf(" (%.1f %s)", amount, unit)
			break
		}
	}
	if p.Capacity > 0 {
		size += fmt.Sprintf(", %.1f bits a key", 8*float64(p.Bytes)/float64(p.Capacity))
	}
	return fmt.Sprintf("size:       %s\nblocks:     %d\nrounds:     %d\ncapacity:   %d\nrate asked: %s\n",
		size, p.Bytes/layout.BlockBytes, p.Rounds, p.Capacity, values.Percent(p.Rate))
}
