// Package atomicfile replaces a file so that a reader, or a crash, finds either
// the whole old content or the whole new one.
package atomicfile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Check returns why Write could not replace the file at path, where that is known in advance.
func Check(path string) error {
	if _, err := existing(path); err != nil {
		return err
	}
	dir, _ := filepath.Split(followLinks(path))
	if err := checkWritable(dir + "."); err != nil {
		return fmt.Errorf("no file can be made in its directory: %w", err)
	}
	return nil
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

// Write replaces the file at path with content. It follows symbolic links, and
// keeps the permissions and, where it may, the owner of a file that is already
// there. If ctx ends in time, it stops and leaves the old file.
func Write(ctx context.Context, path string, content io.WriterTo) error {
	old, err := existing(path)
	if err != nil {
		return err
	}
	path = followLinks(path)
	dir, _ := filepath.Split(path)

	mode := fs.FileMode(0o666) // Less the umask, which os.CreateTemp would ignore.
	if old != nil {
		mode = old.Mode().Perm()
	}
	temp, err := os.OpenFile(dir+".bloom-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return withoutPath(err)
	}
	_, err = content.WriteTo(stoppable{ctx.Err, temp})
	if err == nil && old != nil {
		keepOwner(temp, old)
		err = temp.Chmod(mode)
	}
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(withoutPath(err), os.Remove(temp.Name()))
	}
	return syncDir(dir + ".")
}

type stoppable struct {
	stopped func() error
	file    *os.File
}

func (s stoppable) Write(data []byte) (int, error) {
	if err := s.stopped(); err != nil {
		return 0, err
	}
	return s.file.Write(data)
}

func (s stoppable) WriteAt(data []byte, offset int64) (int, error) {
	if err := s.stopped(); err != nil {
		return 0, err
	}
	return s.file.WriteAt(data, offset)
}

// followLinks returns the path that a chain of links ends at, which need not
// exist. os.Stat has already refused a chain that loops. Paths are not cleaned,
// since ".." after a linked directory is the system's to resolve.
func followLinks(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
}

// withoutPath drops the temporary file's name, which means nothing to the caller.
func withoutPath(err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}

// syncDir makes a rename survive a power cut, where directories can be synced.
func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if errors.Is(err, fs.ErrPermission) { // A directory can be writable and not readable.
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
