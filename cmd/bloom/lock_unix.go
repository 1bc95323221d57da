//go:build unix && !aix

package main

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// A heldFile is an open file with an exclusive flock on it.
type heldFile struct{ file *os.File }

// hold opens the file for writing if it may, since NFS locks no other. Elsewhere
// a file that is read-only can be locked and replaced too.
func hold(path string) (heldFile, error) {
	file, writeErr := os.OpenFile(path, os.O_RDWR|unix.O_NONBLOCK, 0)
	var err error
	if writeErr != nil {
		if file, err = os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0); err != nil {
			return heldFile{}, err
		}
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX)
	}
	if err == nil {
		return heldFile{file}, nil
	}
	file.Close()
	if writeErr != nil && errors.Is(err, unix.EBADF) {
		return heldFile{}, errors.New("this file system locks only a file that you may write")
	}
	return heldFile{}, fmt.Errorf("it cannot be locked: %w", err)
}

func (heldFile) allowRename() error { return nil }

func (h heldFile) release() { h.file.Close() }
