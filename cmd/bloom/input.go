package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

const standardStream = "-"

func inputName(path string) string {
	if path == standardStream {
		return "standard input"
	}
	return path
}

func orStandardInput(paths []string) []string {
	if len(paths) == 0 {
		return []string{standardStream}
	}
	return paths
}

func isGzip(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

// checkInputs finds a misspelled name before any work is done.
func checkInputs(paths ...string) error {
	streams := 0
	for _, path := range paths {
		if path == standardStream {
			streams++
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return named(path, err)
		}
		if info.IsDir() {
			return fmt.Errorf("%s: is a directory", path)
		}
	}
	if streams > 1 {
		return errors.New("standard input can be read only once: name a file")
	}
	return nil
}

// withInput calls use with the content of a file or of standard input.
func withInput(path string, p *progress, use func(io.Reader) error) error {
	file := os.Stdin
	if path != standardStream {
		var err error
		if file, err = os.Open(path); err != nil {
			return named(path, err)
		}
		defer file.Close()
	}
	r := p.watch(file)
	if isGzip(path) {
		var err error
		if r, err = gzip.NewReader(r); err != nil {
			return fmt.Errorf("%s: not a gzip file (%w)", path, err)
		}
	}
	return use(r)
}

func statInput(path string) (fs.FileInfo, error) {
	if path == standardStream {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// named puts the name of a file before an error in using it, if there is one.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", inputName(path), withoutPath(err))
}

func withoutPath(err error) error {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		return pathErr.Err
	}
	return err
}
