package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/errs"
)

const writeBytes = 128 << 10

// scanToPrint is scan for a command that prints records. It prints the header, if any.
func (s syntax) scanToPrint(paths []string, use func(*lines.Batch) error) error {
	var p *progress
	if info, err := os.Stdout.Stat(); err == nil && info.Mode().IsRegular() {
		p = newProgress(paths) // Other output may end up on the terminal, among the bar.
		if err := checkNotOutput(paths, info); err != nil {
			return err
		}
	}
	scanner := &lines.Scanner{Syntax: s.Syntax, UseHeader: func(record []byte) error { return printResult(string(record)) }}
	return scanWith(scanner, paths, p, use)
}

// A printer writes records to standard output.
type printer struct {
	buffer  *bufio.Writer // which writes through the method Write
	written int           // the bytes that standard output has taken in this print
}

func newPrinter() *printer {
	p := new(printer)
	p.buffer = bufio.NewWriterSize(p, writeBytes)
	return p
}

func (p *printer) Write(data []byte) (int, error) {
	n, err := os.Stdout.Write(data)
	p.written += n
	return n, err
}

// print writes each record whose answer is the wanted one. It returns how many
// records come before the first that it could not write whole.
func (p *printer) print(records [][]byte, answers []bool, wanted bool) (done int, err error) {
	p.written = 0
	for i, record := range records {
		if answers[i] == wanted {
			_, _ = p.buffer.Write(record) // Flush reports the error.
		}
	}
	if err = p.buffer.Flush(); err == nil {
		return len(records), nil
	}
	for left := p.written; done < len(records); done++ {
		if answers[done] == wanted {
			if left -= len(records[done]); left < 0 {
				break
			}
		}
	}
	return done, outputError(err)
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
