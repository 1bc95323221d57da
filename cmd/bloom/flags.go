package main

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
)

// A parsed is a flag's value.
type parsed[T any] struct {
	value T
	text  string
	parse func(string) (T, error)
	name  string
}

func (p *parsed[T]) String() string { return p.text }

func (p *parsed[T]) Type() string { return p.name }

func (p *parsed[T]) Set(text string) (err error) {
	p.text = text
	p.value, err = p.parse(strings.TrimSpace(text))
	return err
}

// sizing is the flags that shape a new filter.
type sizing struct {
	capacity parsed[int]
	rate     parsed[float64]
	seed     parsed[uint64]
}

func newSizing() *sizing {
	return &sizing{
		capacity: parsed[int]{parse: parseCount, name: "N"},
		rate:     parsed[float64]{value: 0.01, text: "1%", parse: parseRate, name: "R"},
		seed:     parsed[uint64]{parse: parseSeed, name: "S"},
	}
}

func (s *sizing) addCapacityFlag(c *cobra.Command) {
	c.Flags().Var(&s.capacity, "capacity", "how many distinct keys to size for, as 5000, 10M or 1e9")
}

func (s *sizing) addRateFlag(c *cobra.Command) {
	c.Flags().Var(&s.rate, "rate", "the share of absent keys to pass, as 0.1%, 0.001 or 1e-6")
}

func (s *sizing) addSeedFlag(c *cobra.Command) {
	c.Flags().Var(&s.seed, "seed", `the seed of the hash: a number, or "random" (default 0)`)
}

func (s *sizing) hasCapacity() bool { return s.capacity.text != "" }

func (s *sizing) requireCapacity(c *cobra.Command, _ []string) error {
	if !s.hasCapacity() {
		return usageError(c, fmt.Errorf("%s needs --capacity, the number of distinct keys to expect", c.Name()))
	}
	return nil
}

func (s *sizing) newFilter(capacity int) (*bloom.Filter, error) {
	return bloom.New(capacity, s.rate.value, bloom.WithSeed(s.seed.value))
}

// scaled reads a decimal number exactly, and applies the unit that it ends with.
func scaled(text string, units map[string]*big.Rat) (*big.Rat, bool) {
	number := strings.TrimRight(text, " %kKmMgG")
	value, valid := new(big.Rat).SetString(number)
	unit, known := units[strings.ToUpper(strings.TrimSpace(text[len(number):]))]
	if !valid || !known {
		return nil, false
	}
	return value.Mul(value, unit), true
}

func parseCount(text string) (int, error) {
	count, ok := scaled(text, map[string]*big.Rat{
		"": big.NewRat(1, 1), "K": big.NewRat(1e3, 1), "M": big.NewRat(1e6, 1), "G": big.NewRat(1e9, 1),
	})
	switch {
	case !ok || !count.IsInt() || count.Sign() < 0:
		return 0, errors.New("write a whole number of keys, such as 5000, 2.5k, 10M, 1G or 1e9")
	case count.Cmp(big.NewRat(math.MaxInt, 1)) > 0:
		return 0, fmt.Errorf("it is past the limit of %d", math.MaxInt)
	}
	return int(count.Num().Int64()), nil
}

func parseRate(text string) (float64, error) {
	if exact, ok := scaled(text, map[string]*big.Rat{"": big.NewRat(1, 1), "%": big.NewRat(1, 100)}); ok {
		if rate, _ := exact.Float64(); rate > 0 && rate < 1 {
			return rate, nil
		}
	}
	return 0, errors.New("write a rate above 0 and below 1, such as 1%, 0.01 or 1e-6")
}

func parseSeed(text string) (uint64, error) {
	if text == "random" {
		f, err := bloom.New(0, 0.5, bloom.WithRandomSeed())
		if err != nil {
			return 0, err
		}
		return f.Seed(), nil
	}
	base := 10
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		text, base = digits, 16
	}
	seed, err := strconv.ParseUint(text, base, 64)
	if err != nil {
		return 0, errors.New(`write a number from 0 to 2^64 - 1, such as 42 or 0x2a, or "random"`)
	}
	return seed, nil
}
