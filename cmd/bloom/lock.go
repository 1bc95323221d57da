package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/bloom/bloom/internal/layout"
)

// A lockedFile is a file that no other bloom replaces.
type lockedFile struct {
	heldFile
	info   fs.FileInfo
	header []byte
}

// lock waits until no other bloom is replacing the file at path, and keeps the
// others waiting. It returns nil if there is no file.
func lock(path string) (*lockedFile, error) {
	notice := time.AfterFunc(2*time.Second, func() { say("waiting for another process to release its lock on " + path) })
	defer notice.Stop()
	for {
		held, err := hold(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		l := &lockedFile{heldFile: held}
		if l.info, err = l.file.Stat(); err == nil {
			l.header, err = headerOf(l.file)
		}
		// Whoever had the lock may have put another file in this one's place.
		if err == nil && l.isAt(path) {
			return l, nil
		}
		if l.release(); err != nil {
			return nil, err
		}
	}
}

func (l *lockedFile) isAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(l.info, info)
}

// headerOf returns as much of a filter's header as file has room for.
func headerOf(file *os.File) ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(file, 0, layout.HeaderBytes))
}
