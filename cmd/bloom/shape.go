package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/values"
)

// A shape is the flags that describe a new filter.
type shape struct {
	capacity *values.Flag[int]
	rate     *values.Flag[float64]
	seed     *values.Flag[uint64]
}

func newShape() *shape { return &shape{values.Capacity(), values.Rate(), values.Seed()} }

func (s *shape) addCapacityFlag(c *cobra.Command) {
	c.Flags().Var(s.capacity, "capacity", "how many distinct keys to size for, as 5000, 10M or 1e9")
}

func (s *shape) addRateFlag(c *cobra.Command) {
	c.Flags().Var(s.rate, "rate", "the share of absent keys to pass, as 0.1%, 0.001 or 1e-6")
}

func (s *shape) addSeedFlag(c *cobra.Command) {
	c.Flags().Var(s.seed, "seed", `the seed of the hash: a number, or "random" (default 0)`)
}

func (s *shape) hasCapacity() bool { return s.capacity.String() != "" }

func (s *shape) requireCapacity(c *cobra.Command, _ []string) error {
	if !s.hasCapacity() {
		return usageError(c, fmt.Errorf("%s needs --capacity, the number of distinct keys to expect", c.Name()))
	}
	return nil
}

func (s *shape) option() bloom.Option { return bloom.WithSeed(s.seed.Value) }

// choice returns a flag that takes one of the names, in any letter case.
func choice(label string, names ...string) *values.Flag[string] {
	return values.NewFlag(label, func(text string) (string, error) {
		if name := strings.ToLower(strings.TrimSpace(text)); slices.Contains(names, name) {
			return name, nil
		}
		return "", fmt.Errorf("choose from %s", strings.Join(names, ", "))
	})
}
