package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/errs"
)

const writeBytes = 128 << 10

// printChosen prints the header, if any, and the records that test reports as present
// or, if invert is set, the others.
func (s syntax) printChosen(paths []string, seed uint64, invert bool, test func(bloom.Keys, []bool) int) (printed int64, err error) {
	var p *progress
	if info, err := os.Stdout.Stat(); err == nil && info.Mode().IsRegular() {
		p = newProgress(paths) // Other output may end up on the terminal, among the bar.
		if err := checkNotOutput(paths, info); err != nil {
			return 0, err
		}
	}
	out, present := bufio.NewWriterSize(os.Stdout, writeBytes), make([]bool, lines.BatchKeys)
	scanner := &lines.Scanner{Syntax: s.Syntax, UseHeader: func(record []byte) error { return printResult(string(record)) }}
	err = scanWith(scanner, paths, p, func(b *lines.Batch) error {
		test(b.Keys(seed), present)
		for i, record := range b.Records {
			if present[i] != invert {
				_, _ = out.Write(record) // Flush reports the error.
				printed++
			}
		}
		return outputError(out.Flush())
	})
	return printed, err
}

// checkNotOutput stops a command from reading its own output without end.
func checkNotOutput(paths []string, output os.FileInfo) error {
	for _, path := range paths {
		if info, err := statInput(path); err == nil && os.SameFile(info, output) {
			return fmt.Errorf("%s is also the output", inputName(path))
		}
	}
	return nil
}

func printResult(text string) error {
	_, err := os.Stdout.WriteString(text)
	return outputError(err)
}

func outputError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("standard output: %w", errs.WithoutPath(err))
}
