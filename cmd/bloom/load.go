package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/compressed"
)

// load reads the filter that is all of a file or of standard input.
func load(path string) (f *bloom.Filter, err error) {
	err = withInput(path, func(r io.Reader) error {
		f, err = readFilter(r, path)
		return err
	})
	return f, err
}

// readFilter reads the filter that is all of r, the file at path.
func readFilter(r io.Reader, path string) (*bloom.Filter, error) {
	r, err := compressed.Open(r, path)
	if err != nil {
		return nil, named(path, err)
	}
	f, start := new(bloom.Filter), new(firstRead)
	_, err = f.ReadFrom(start.watch(r))
	switch {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s is not a filter: it is empty", inputName(path))
	case errors.Is(err, bloom.ErrNotFilter):
		if err := compressed.Check(start.data, inputName(path)); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("%s is not a filter; if it is a list of keys, make a filter of it with bloom build, or query it with --keys",
			inputName(path))
	case err == nil:
		var extra int64
		if extra, err = io.Copy(io.Discard, io.LimitReader(r, 1)); extra > 0 {
			err = fmt.Errorf("%w: more data follows its end", bloom.ErrDamaged)
		}
	}
	return f, named(path, err)
}

// A firstRead keeps what was first read through it: at most a filter's header.
type firstRead struct{ data []byte }

func (f *firstRead) Write(data []byte) (int, error) {
	if f.data == nil {
		f.data = append(f.data, data...)
	}
	return len(data), nil
}

// watch keeps r's Seek method, which saves ReadFrom memory.
func (f *firstRead) watch(r io.Reader) io.Reader {
	if seeker, ok := r.(io.Seeker); ok {
		return struct {
			io.Reader
			io.Seeker
		}{io.TeeReader(r, f), seeker}
	}
	return io.TeeReader(r, f)
}
