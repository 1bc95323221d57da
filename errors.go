package bloom

import "github.com/bloom/bloom/internal/errs"

// The errors of this package wrap one of these, for [errors.Is], or come from
// a reader, a writer or the file system.
var (
	// ErrConfig is a capacity, rate, budget or plan that no filter can have.
	ErrConfig = errs.ErrConfig
	// ErrTooLarge is a size past the limit of the format, the platform or the machine.
	ErrTooLarge = errs.ErrTooLarge
	// ErrMismatch is a pair of filters that cannot be combined.
	ErrMismatch = errs.ErrMismatch

	// ErrNotFilter is stored data that does not begin as a filter does.
	ErrNotFilter = errs.ErrNotFilter
	// ErrVersion is an intact filter of a version or kind that this release does
	// not know, or of another kind than the one that the call opens.
	ErrVersion = errs.ErrVersion
	// ErrDamaged is a stored filter that was changed, cut short or added to.
	ErrDamaged = errs.ErrDamaged
)
