//go:build !unix

package memory

import (
	"errors"
	"os"
)

// CanMap reports whether Map works on this platform. Windows could map, but
// would then refuse to replace the file.
const CanMap = false

// Map is not supported on this platform.
func Map(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }

// Unmap is not supported on this platform.
func Unmap([]byte) error { return errors.ErrUnsupported }
