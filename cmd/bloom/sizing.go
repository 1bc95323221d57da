package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/values"
)

// sizing is the flags that shape a new filter.
type sizing struct {
	capacity *values.Flag[int]
	rate     *values.Flag[float64]
	seed     *values.Flag[uint64]
}

func newSizing() *sizing { return &sizing{values.Capacity(), values.Rate(), values.Seed()} }

func (s *sizing) addCapacityFlag(c *cobra.Command) {
	c.Flags().Var(s.capacity, "capacity", "how many distinct keys to size for, as 5000, 10M or 1e9")
}

func (s *sizing) addRateFlag(c *cobra.Command) {
	c.Flags().Var(s.rate, "rate", "the share of absent keys to pass, as 0.1%, 0.001 or 1e-6")
}

func (s *sizing) addSeedFlag(c *cobra.Command) {
	c.Flags().Var(s.seed, "seed", `the seed of the hash: a number, or "random" (default 0)`)
}

func (s *sizing) hasCapacity() bool { return s.capacity.String() != "" }

func (s *sizing) requireCapacity(c *cobra.Command, _ []string) error {
	if !s.hasCapacity() {
		return usageError(c, fmt.Errorf("%s needs --capacity, the number of distinct keys to expect", c.Name()))
	}
	return nil
}

func (s *sizing) newFilter(capacity int) (*bloom.Filter, error) {
	return bloom.New(capacity, s.rate.Value, bloom.WithSeed(s.seed.Value))
}
