package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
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
		u, plan := fullnessOf(f), f.Plan()
		if *asJSON {
			text, err := json.Marshal(infoJSON{
				plan.Bytes + layout.HeaderBytes, plan.Bytes / layout.BlockBytes, plan.Rounds, f.Seed(), plan.Capacity, plan.Rate,
				u.keys, u.rate, u.saturated, u.overfull(),
			})
			if err != nil {
				return err
			}
			return printResult(string(text) + "\n")
		}
		remark := ""
		if u.overfull() {
			remark = " (overfull)"
		}
		return printResult(describePlan(plan) + fmt.Sprintf("seed:       %d\nkeys now:   %s\nrate now:   %s%s\n",
			f.Seed(), u.describeKeys(), percent(u.rate), remark))
	}
	return c
}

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
			plan, err := bloom.PlanFor(size.capacity.value, size.rate.value)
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
		size, p.Bytes/layout.BlockBytes, p.Rounds, p.Capacity, percent(p.Rate))
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:                   "version",
		Short:                 "Show the version, and the kernel that this CPU runs",
		Args:                  operands(0, 0),
		DisableFlagsInUseLine: true,
		RunE:                  func(*cobra.Command, []string) error { return printResult(version() + "\n") },
	}
}

func version() string {
	module := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return fmt.Sprintf("bloom %s, %s %s/%s, kernel %s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH, bloom.Kernel())
}
