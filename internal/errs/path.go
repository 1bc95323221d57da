package errs

import (
	"errors"
	"io/fs"
	"os"
)

// WithoutPath returns the cause of a failed file operation, for a caller that
// has a better name for the file.
func WithoutPath(err error) error {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	if linkErr := new(os.LinkError); errors.As(err, &linkErr) {
		return linkErr.Err
	}
	return err
}
