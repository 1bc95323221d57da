// Package lines reads keys from lists as people save them. docs/command.md has
// the rules.
package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/compressed"
	"github.com/bloom/bloom/internal/errs"
)

// The limits of a line, and of a batch.
const (
	MaxBytes  = 16 << 20
	BatchKeys = 1024
)

const mark = "\ufeff"

// A Syntax is how input is cut into keys. In the zero Syntax, a key is a line
// without the white space around it.
type Syntax struct {
	Raw  bool // A key is a line's exact bytes.
	Null bool // A key is the exact bytes before a NUL.
}

func (s Syntax) exact() bool { return s.Raw || s.Null }

func (s Syntax) ending() byte {
	if s.Null {
		return 0
	}
	return '\n'
}

// A Batch is up to BatchKeys keys, and the records that they are from. It lasts
// only until the next batch.
type Batch struct {
	Records [][]byte // as they came, each with its ending, but in UTF-8 and without a byte-order mark
	keys    [][]byte
}

// Keys returns the key of each record, for a filter of this seed.
func (b *Batch) Keys(uint64) bloom.Keys { return bloom.Slices(b.keys) }

// A Scanner reads inputs one after another, and keeps its buffers between them.
type Scanner struct {
	Syntax
	Warn func(warning string) // is told of input that is likely being misread

	text   text
	batch  Batch
	line   int64 // the number of lines done
	warned bool  // of a NUL or a CR in this input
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
	for {
		chunk, err := s.text.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errLong):
			return fmt.Errorf("%s: line %d %w", name, s.line+1, err)
		case err != nil:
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

// split makes the batch of the first lines of chunk, and returns the others.
func (s *Scanner) split(chunk []byte) (rest []byte) {
	keys, records, ending, exact := s.batch.keys[:0], s.batch.Records[:0], s.ending(), s.exact()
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
			s.checkKey(keyOf(record), line)
		}
	}
	s.batch.keys, s.batch.Records, s.line = keys, records, s.line+lines
	return rest
}

// isBare reports whether text surely is its own key, which spares most keys a call.
func isBare(text []byte) bool {
	return len(text) > 0 && int8(text[0]) > ' ' && int8(text[len(text)-1]) > ' '
}

func keyOf(text []byte) []byte { return bytes.TrimSpace(withoutMark(text)) }

// withoutMark serves for any line, since files that were joined have marks on later ones.
func withoutMark(line []byte) []byte { return bytes.TrimPrefix(line, []byte(mark)) }

// checkKey warns, once for each input, of a key that seems not to be text.
func (s *Scanner) checkKey(key []byte, line int64) {
	switch {
	case s.warned:
		return
	case bytes.IndexByte(key, 0) >= 0:
		s.Warn(fmt.Sprintf("%s: line %d has NUL bytes; use --null-data for keys that end in NUL, "+
			"or give UTF-16 a file of its own that begins with a byte-order mark", s.text.name, line))
	case bytes.IndexByte(key, '\r') >= 0:
		s.Warn(fmt.Sprintf(`%s: line %d has carriage returns inside, which do not end a key; if they should, use tr '\r' '\n'`,
			s.text.name, line))
	default:
		return
	}
	s.warned = true
}
