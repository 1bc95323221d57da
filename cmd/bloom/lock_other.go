//go:build !unix || aix

package main

import (
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// A heldFile is an open file, and the lock on a file beside it: Windows does not
// replace a file that is open, so the lock must outlast it.
type heldFile struct {
	file *os.File
	lock *flock.Flock
}

func hold(path string) (heldFile, error) {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return heldFile{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return heldFile{}, errors.Join(err, lock.Unlock())
	}
	return heldFile{file, lock}, nil
}

func (h heldFile) allowRename() error { return h.file.Close() }

func (h heldFile) release() {
	h.file.Close()
	_ = h.lock.Unlock() // The lock ends with the process anyway.
}
