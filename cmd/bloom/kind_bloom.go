package main

import (
	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/fullness"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/stored"
)

type bloomFilter struct{ *bloom.Filter }

func newBloom(capacity int, s *shape) (bloomFilter, error) {
	f, err := bloom.New(capacity, s.rate.Value, s.option())
	return bloomFilter{f}, err
}

func buildBloom(source keySource, s *shape) (filter, int64, error) {
	if s.hasCapacity() {
		f, err := newBloom(s.capacity.Value, s)
		if err != nil {
			return nil, 0, err
		}
		count, err := source.addTo(f)
		return f, count, err
	}
	pages, count, err := source.collect(s, bloomCost, "with --capacity, only the filter needs memory")
	if err != nil {
		return nil, 0, err
	}
	f, err := newBloom(count, s)
	if err != nil {
		return nil, 0, err
	}
	for _, page := range pages {
		f.AddBatch(bloom.Hashes(page))
	}
	return f, int64(count), nil
}

func bloomCost(capacity int, rate float64) (cost, error) {
	plan, err := bloom.PlanFor(capacity, rate)
	return costOfPlan(plan), err
}

func costOfPlan(p bloom.Plan) cost {
	return cost{p.Bytes, p.Capacity, p.Rate, facts("blocks", p.Bytes/layout.BlockBytes, "rounds", p.Rounds)}
}

func (bloomFilter) noun() string { return "a Bloom filter" }

func (f bloomFilter) overfull(name string) string {
	if estimate := fullness.Of(f.Filter); estimate.Overfull() {
		return estimate.OverfullWarning(name)
	}
	return ""
}

type bloomJSON struct {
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

func (f bloomFilter) describe(stored.Header) (string, any) {
	now, plan := fullness.Of(f.Filter), f.Plan()
	text := costOfPlan(plan).String() + facts("seed", f.Seed(), "keys now", now.DescribeKeys(), "rate now", describeRate(now.Rate, now.Overfull()))
	return text, bloomJSON{
		plan.Bytes + layout.HeaderBytes, plan.Bytes / layout.BlockBytes, plan.Rounds, f.Seed(), plan.Capacity, plan.Rate,
		now.Keys, now.Rate, now.Saturated, now.Overfull(),
	}
}
