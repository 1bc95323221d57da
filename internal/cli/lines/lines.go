// Package lines reads keys from lists and tables as people save them.
// docs/command.md has the rules.
package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/bloom/bloom/internal/cli/compressed"
	"github.com/bloom/bloom/internal/errs"
)

// MaxBytes is the limit of a line or a record, without its ending.
const MaxBytes = 16 << 20

const mark = "\ufeff"

// A Scanner reads inputs one after another, and keeps its buffers between them.
// Its Syntax must pass [Syntax.Check].
type Scanner struct {
	Syntax
	Warn      func(warning string)      // is told of input that is likely being misread
	UseHeader func(record []byte) error // if not nil, gets the first header, before any batch

	text        text
	batch       Batch
	firstHeader []string
	line        int64 // the number of this input's lines that are done
	warned      bool  // of a NUL or a CR in this input
}

// Scan gives use the keys that r holds, in order. It never waits for input while
// it holds a whole record. The name is for messages, and its ending says whether r
// is compressed. An error from use is returned as it is.
func (s *Scanner) Scan(r io.Reader, name string, use func(*Batch) error) error {
	r, err := compressed.Open(r, name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, errs.WithoutPath(err))
	}
	s.text.reset(r, name, s.Syntax, s.Warn)
	s.line, s.warned = 0, false
	s.batch = Batch{name: name, Columns: make([][][]byte, max(len(s.Fields), 1))}
	if len(s.Fields) > 0 || s.Header {
		err = s.scanTable(use)
	} else {
		err = s.scanLines(use)
	}
	if err == io.EOF { //nolint:errorlint // An error that wraps it is no clean end.
		return nil
	}
	return err
}

// scanLines returns io.EOF at the end of the input.
func (s *Scanner) scanLines(use func(*Batch) error) error {
	for {
		chunk, err := s.nextChunk()
		if err != nil {
			return err
		}
		for len(chunk) > 0 {
			chunk = s.split(chunk)
			if err := use(&s.batch); err != nil {
				return err
			}
		}
	}
}

func (s *Scanner) nextChunk() ([]byte, error) {
	chunk, err := s.text.next()
	if errors.Is(err, errLong) {
		err = fmt.Errorf("%s: line %d %w", s.text.name, s.line+1, err)
	}
	return chunk, err
}

// split makes the batch of the first lines of chunk, and returns the others.
func (s *Scanner) split(chunk []byte) (rest []byte) {
	keys, records, ending, exact := s.batch.Columns[0][:0], s.batch.Records[:0], s.ending(), s.exact()
	lines, returns := int64(0), 0
	for rest = chunk; len(rest) > 0 && len(keys) < BatchKeys; lines++ {
		end := bytes.IndexByte(rest, ending)
		key, record := rest[:end], rest[:end+1]
		rest = rest[end+1:]
		if !exact && !isBare(key) {
			if end > 0 && key[end-1] == '\r' {
				key = key[:end-1]
				returns++
			}
			if !isBare(key) {
				record = withoutMark(record)
				if key = keyOf(key); len(key) == 0 {
					continue
				}
			}
		}
		keys, records = append(keys, key), append(records, record)
	}
	done := chunk[:len(chunk)-len(rest)]
	if !exact && !s.warned && (bytes.IndexByte(done, 0) >= 0 || bytes.Count(done, []byte("\r")) > returns) {
		line := s.line
		for record := range bytes.Lines(done) {
			line++
			s.checkText(keyOf(record), line)
		}
	}
	s.batch.chunk, s.batch.before = chunk, s.line
	s.batch.Columns[0], s.batch.Records, s.line = keys, records, s.line+lines
	return rest
}

// isBare reports whether text surely is its own key, which spares most keys a call.
func isBare(text []byte) bool {
	return len(text) > 0 && int8(text[0]) > ' ' && int8(text[len(text)-1]) > ' '
}

func keyOf(text []byte) []byte { return bytes.TrimSpace(withoutMark(text)) }

// withoutMark serves for any line, since files that were joined have marks on later ones.
func withoutMark(line []byte) []byte { return bytes.TrimPrefix(line, []byte(mark)) }

// checkText warns, once for each input, of a line that seems not to be text.
func (s *Scanner) checkText(text []byte, line int64) {
	switch {
	case s.warned:
		return
	case bytes.IndexByte(text, 0) >= 0:
		s.Warn(fmt.Sprintf("%s: line %d has NUL bytes; use --null-data for keys that end in NUL, "+
			"or give UTF-16 a file of its own that begins with a byte-order mark", s.text.name, line))
	case bytes.IndexByte(text, '\r') >= 0:
		s.Warn(fmt.Sprintf(`%s: line %d has carriage returns inside, which do not end a key; if they should, use tr '\r' '\n'`,
			s.text.name, line))
	default:
		return
	}
	s.warned = true
}
