package memory

import "fmt"

// CheckGrowth is [Check] for memory that is taken in many small allocations: the
// caller holds held bytes already, and wants more.
func CheckGrowth(held, more int64) error {
	if held < checkedFrom {
		return Check(more)
	}
	// The rest of the process counts against a cgroup's limit too.
	if limit := min(installed(), uint64(maxSize())); uint64(held+more+checkedFrom) > limit {
		return pastLimit(limit)
	}
	if err := tryReserve(int(more) + arenaSlack); err != nil {
		return fmt.Errorf("the system refuses more memory: %w", err)
	}
	return nil
}
