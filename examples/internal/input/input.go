// Package input reads the examples' flags and lists. A list has one entry on a
// line. A byte-order mark, CRLF, blank lines and spaces around an entry make no
// difference.
package input

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseFlags is flag.Parse for a program that takes no other arguments. A file
// given without its flag must not be passed over for the made-up data.
func ParseFlags() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() > 0 {
		log.Printf("unexpected argument %q: name files with flags", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
}

// Bytes returns the contents of a file. Its errors give the absolute path,
// because go run -C changes the directory that a relative one starts from.
func Bytes(path string) ([]byte, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Text returns the contents of a text file, without its byte-order mark.
func Text(path string) (string, error) {
	data, err := Bytes(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return string(text), nil
}

// Keys returns the entries of a list in which any text is a key.
func Keys(path string) ([]string, error) {
	text, err := Text(path)
	var keys []string
	for line := range strings.Lines(text) {
		if key := strings.TrimSpace(line); key != "" {
			keys = append(keys, key)
		}
	}
	return keys, err
}

// Parse returns the parsed entries of a list in which a line that begins with #
// is a comment. An entry that parse refuses gives an error with file and line.
func Parse[T any](path string, parse func(string) (T, error)) ([]T, error) {
	text, err := Text(path)
	if err != nil {
		return nil, err
	}
	var entries []T
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		entry, err := parse(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
