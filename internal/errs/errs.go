// Package errs has the error values of every kind of filter, which package bloom
// exports and documents, and the checks of what callers ask for.
package errs

import (
	"errors"
	"fmt"
)

// The errors of making and combining filters.
var (
	ErrConfig   = errors.New("bloom: bad configuration")
	ErrTooLarge = errors.New("bloom: filter too large")
	ErrMismatch = errors.New("bloom: filters do not match")
)

// The errors of reading stored filters.
var (
	ErrNotFilter = errors.New("bloom: not a filter")
	ErrVersion   = errors.New("bloom: filter of a newer version")
	ErrDamaged   = errors.New("bloom: damaged filter")
)

// CheckRequest refuses a capacity or a rate that no filter can have.
func CheckRequest(capacity int64, rate float64) error {
	if inRange := rate > 0 && rate < 1; !inRange {
		return fmt.Errorf("%w: rate %v must be above 0 and below 1 (1%% is 0.01)", ErrConfig, rate)
	}
	return CheckCapacity(capacity)
}

// CheckCapacity refuses a negative capacity.
func CheckCapacity(capacity int64) error {
	if capacity < 0 {
		return fmt.Errorf("%w: capacity %d must be 0 or more", ErrConfig, capacity)
	}
	return nil
}
