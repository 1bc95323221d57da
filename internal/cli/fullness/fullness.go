// Package fullness tells how far a filter is filled, and words the warnings about that.
package fullness

import (
	"fmt"
	"math"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/values"
)

// EmptyWarning is the warning about a filter that was built from no keys.
const EmptyWarning = "there are no keys, so the filter is empty"

// An Estimate is how far a filter is filled.
type Estimate struct {
	Plan      bloom.Plan
	Keys      int64
	Saturated bool
	Rate      float64
}

// Of reads all of f.
func Of(f *bloom.Filter) Estimate {
	keys, saturated := f.EstimatedKeys()
	return Estimate{f.Plan(), keys, saturated, f.EstimatedRate()}
}

// Overfull leaves room for the chance in both estimates, so that a filter at
// its capacity is not reported.
func (e Estimate) Overfull() bool {
	capacity := float64(e.Plan.Capacity)
	return e.Saturated || float64(e.Keys) > capacity+2*math.Sqrt(capacity) && e.Rate > 1.02*e.Plan.Rate
}

// DescribeKeys returns the number of keys, and how sure it is.
func (e Estimate) DescribeKeys() string {
	if e.Saturated {
		return fmt.Sprintf("at least %d", e.Keys)
	}
	return fmt.Sprintf("about %d", e.Keys)
}

// OverfullWarning returns the warning about an overfull filter of this name.
func (e Estimate) OverfullWarning(name string) string {
	return OverfullWarning(name, e.DescribeKeys(), e.Plan.Capacity, e.Rate, e.Plan.Rate)
}

// OverfullWarning returns the warning about a filter of any kind that is past its capacity.
func OverfullWarning(name, keys string, capacity int64, rate, rateAsked float64) string {
	return fmt.Sprintf("%s is overfull: it has %s keys for a capacity of %d, and its rate is now %s instead of %s; make it with a larger --capacity",
		name, keys, capacity, values.Percent(rate), values.Percent(rateAsked))
}
