package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"

	"github.com/bloom/bloom/internal/errs"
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
		if drainsStandardInput(path, info) {
			streams++
		}
	}
	if streams > 1 {
		return errors.New("standard input can be read only once: name a file")
	}
	return nil
}

// drainsStandardInput reports whether to read path is to use up standard input.
// Linux opens a regular file anew under any name, and other systems share its offset.
func drainsStandardInput(path string, info fs.FileInfo) bool {
	if info.Mode().IsRegular() {
		return runtime.GOOS != "linux" && (path == "/dev/stdin" || path == "/dev/fd/0")
	}
	input, err := os.Stdin.Stat()
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 && os.SameFile(info, input)
}

// withInput calls use with a file or with standard input.
func withInput(path string, use func(io.Reader) error) error {
	if path == standardStream {
		return use(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return named(path, err)
	}
	defer file.Close()
	return use(file)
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
	return fmt.Errorf("%s: %w", inputName(path), errs.WithoutPath(err))
}
