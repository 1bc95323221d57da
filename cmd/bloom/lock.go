package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// lock waits until no other bloom is replacing the file at path, if there is
// one, and keeps the others waiting.
func lock(path string) (unlock func(), err error) {
	if path == standardStream {
		return func() {}, nil
	}
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" { // There, an open file cannot be replaced.
		path, mode = path+".lock", os.O_RDONLY|os.O_CREATE
	}
	notice := time.AfterFunc(2*time.Second, func() {
		fmt.Fprintf(os.Stderr, "bloom: waiting for another process to release its lock on %s\n", path)
	})
	defer notice.Stop()
	for {
		l := flock.New(path, flock.SetFlag(mode))
		unlock = func() { _ = l.Unlock() } // The lock ends with the process anyway.
		err := l.Lock()
		if errors.Is(err, fs.ErrNotExist) {
			return unlock, nil
		}
		if err != nil {
			return nil, err
		}
		// Whoever had the lock may have put another file in this one's place.
		held, err := l.Stat()
		if err != nil {
			unlock()
			return nil, err
		}
		if current, err := os.Stat(path); err == nil && os.SameFile(held, current) {
			return unlock, nil
		}
		unlock()
	}
}
