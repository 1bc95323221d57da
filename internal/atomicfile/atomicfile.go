// Package atomicfile replaces a file so that a reader, or a crash, finds either
// the whole old content or the whole new one.
package atomicfile

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"github.com/bloom/bloom/internal/errs"
)

// Write replaces the file at path with content, whose writer is also an
// [io.WriterAt]. It follows symbolic links. The new file gives the old one's
// access as far as the process may, and never more. If ctx ends in time, Write
// stops and leaves the old file.
func Write(ctx context.Context, path string, content io.WriterTo) error {
	if _, err := existing(path); err != nil {
		return err
	}
	return write(ctx, followLinks(path), content, func() error { return nil })
}

// write is Write to a path that is no link. confirm has the last word before the rename.
func write(ctx context.Context, path string, content io.WriterTo, confirm func() error) error {
	old, err := accessOf(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666) // Less the umask, which os.CreateTemp would ignore.
	if old != nil {
		mode = 0o600 // Whoever opened it now could read it later, whatever its mode then.
	}
	temp, err := os.OpenFile(inDirOf(path, ".bloom-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return errs.WithoutPath(err)
	}
	_, err = content.WriteTo(stoppable{ctx.Err, temp})
	if err == nil && old != nil {
		err = old.giveTo(temp)
	}
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = confirm()
	}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(errs.WithoutPath(err), os.Remove(temp.Name()))
	}
	return syncDir(inDirOf(path, "."))
}

// IsTemporary reports whether w is the writer that Write gives its content: a new
// file, which may be written out of order.
func IsTemporary(w io.Writer) bool {
	_, is := w.(stoppable)
	return is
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
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
