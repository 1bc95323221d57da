// Package request checks what callers ask of the filters that stand beside package bloom's.
package request

import (
	"fmt"

	"github.com/bloom/bloom"
)

// Check refuses a capacity or a rate that no filter can have.
func Check(capacity int, rate float64) error {
	if inRange := rate > 0 && rate < 1; !inRange {
		return fmt.Errorf("%w: rate %v must be above 0 and below 1 (1%% is 0.01)", bloom.ErrConfig, rate)
	}
	if capacity < 0 {
		return fmt.Errorf("%w: capacity %d must be 0 or more", bloom.ErrConfig, capacity)
	}
	return nil
}
