package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom/internal/cli/fullness"
	"github.com/bloom/bloom/internal/cli/values"
	"github.com/bloom/bloom/internal/layout"
)

type infoJSON struct {
	Bytes         int64   `json:"bytes"`
	Blocks        int64   `json:"blocks"`
	Rounds        int     `json:"rounds"`
	Seed          uint64  `json:"seed,string"` // Many readers of JSON round numbers to 53 bits.
	Capacity      int64   `json:"capacity"`
	Rate          float64 `json:"rate"`
	EstimatedKeys int64   `json:"estimated_keys"`
	EstimatedRate float64 `json:"estimated_rate"`
	Saturated     bool    `json:"saturated"`
	Overfull      bool    `json:"overfull"`
}

func infoCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "info [--json] FILTER",
		Short: "Check a filter, and show its shape and how full it is",
		Example: `  bloom info blocklist.bloom
  bloom info --json blocklist.bloom | jq .estimated_keys`,
		Args:                  operands(1, 1),
		DisableFlagsInUseLine: true,
	}
	asJSON := c.Flags().Bool("json", false, "print one JSON object")
	c.RunE = func(_ *cobra.Command, args []string) error {
		f, err := load(args[0])
		if err != nil {
			return err
		}
		now, plan := fullness.Of(f), f.Plan()
		if *asJSON {
			text, err := json.Marshal(infoJSON{
				plan.Bytes + layout.HeaderBytes, plan.Bytes / layout.BlockBytes, plan.Rounds, f.Seed(), plan.Capacity, plan.Rate,
				now.Keys, now.Rate, now.Saturated, now.Overfull(),
			})
			if err != nil {
				return err
			}
			return printResult(string(text) + "\n")
		}
		remark := ""
		if now.Overfull() {
			remark = " (overfull)"
		}
		return printResult(describePlan(plan) + fmt.Sprintf("seed:       %d\nkeys now:   %s\nrate now:   %s%s\n",
			f.Seed(), now.DescribeKeys(), values.Percent(now.Rate), remark))
	}
	return c
}
