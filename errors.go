package bloom

import "errors"

// The errors of this package wrap one of these, for [errors.Is], or come from
// a reader, a writer or the file system.
var (
	// ErrConfig is a capacity, rate, budget or plan that no filter can have.
	ErrConfig = errors.New("bloom: bad configuration")
	// ErrTooLarge is a size past the limit of the format, the platform or the machine.
	ErrTooLarge = errors.New("bloom: filter too large")
	// ErrMismatch is a pair of filters that cannot be combined.
	ErrMismatch = errors.New("bloom: filters do not match")

	// ErrNotFilter is stored data that does not begin as a filter does.
	ErrNotFilter = errors.New("bloom: not a filter")
	// ErrVersion is an intact filter of a version or kind that this release does not know.
	ErrVersion = errors.New("bloom: filter of a newer version")
	// ErrDamaged is a stored filter that was changed, cut short or added to.
	ErrDamaged = errors.New("bloom: damaged filter")
)
