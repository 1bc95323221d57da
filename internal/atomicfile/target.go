package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bloom/bloom/internal/errs"
)

// A Target is the place that a path led to before some long work: a name in a
// directory, which need not have a file yet.
type Target struct {
	given string
	path  string // with its links followed
	dir   fs.FileInfo
}

// Resolve returns the place that path leads to now, or why no file can be
// written there, where that is known in advance.
func Resolve(path string) (*Target, error) {
	t, err := locate(path)
	if err == nil {
		if err = checkWritable(inDirOf(t.path, ".")); err != nil {
			return nil, noDirectory(err)
		}
	}
	return t, err
}

func locate(path string) (t *Target, err error) {
	if _, err := existing(path); err != nil {
		return nil, err
	}
	t = &Target{given: path, path: followLinks(path)}
	if t.dir, err = os.Stat(inDirOf(t.path, ".")); err != nil {
		return nil, noDirectory(err)
	}
	os.SameFile(t.dir, t.dir) // Windows looks up which directory it is on first use.
	return t, nil
}

func noDirectory(cause error) error {
	return fmt.Errorf("no file can be made in its directory: %w", errs.WithoutPath(cause))
}

// Path returns a path of the place whose last element is no link.
func (t *Target) Path() string { return t.path }

// ErrMoved is the error of a path that no longer leads where it did.
var ErrMoved = errors.New("it was moved or replaced during the work, so nothing was written")

// Check returns [ErrMoved] if a link or a directory has changed so that the path
// leads to another place.
func (t *Target) Check() error {
	now, err := locate(t.given)
	if err != nil || now.path != t.path || !os.SameFile(now.dir, t.dir) {
		return ErrMoved
	}
	return nil
}

// Write is the package's [Write], unless [Target.Check] or confirm objects just
// before the rename.
func (t *Target) Write(ctx context.Context, content io.WriterTo, confirm func() error) error {
	if err := t.Check(); err != nil {
		return err
	}
	return write(ctx, t.path, content, func() error {
		if err := t.Check(); err != nil {
			return err
		}
		return confirm()
	})
}

// existing describes the file at path, or returns nil if there is none.
func existing(path string) (fs.FileInfo, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	default:
		return info, err
	}
}

// followLinks returns the path that a chain of links ends at, which need not
// exist. os.Stat has already refused a chain that loops.
func followLinks(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(target) {
			target = inDirOf(path, target)
		}
		path = target
	}
}

// inDirOf returns the path of name beside path. It is not cleaned, since ".."
// after a linked directory is the system's to resolve.
func inDirOf(path, name string) string {
	dir, _ := filepath.Split(path)
	return dir + name
}
