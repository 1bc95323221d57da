package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bloom/bloom"
)

const (
	maxLineBytes = 16 << 20
	readBytes    = 128 << 10
	batchKeys    = 1024
)

// A syntax is how files are cut into keys.
type syntax struct{ raw, nul bool }

func (s *syntax) addFlags(c *cobra.Command) {
	c.Flags().BoolVar(&s.raw, "raw", false, "take each line's exact bytes: keep spaces, CRs, marks and blank lines")
	c.Flags().BoolVarP(&s.nul, "null-data", "z", false, "keys end in NUL instead of a line feed; implies --raw")
}

// A batch is some keys, and the lines that they are from, each with its ending.
// Both last only until the next batch.
type batch struct {
	keys  [][]byte
	lines [][]byte
}

// A scanner cuts inputs into batches.
type scanner struct {
	batch
	exact  bool
	ending byte
	use    func(*batch) error
	source *bufio.Reader
	text   []byte // Pages that no long line reaches cost no memory.

	path string
	line int64 // the number of lines done
}

// scan gives use the keys of the files in order. It never waits for input while
// it holds a whole line.
func (s syntax) scan(paths []string, p *progress, use func(*batch) error) error {
	defer p.clear()
	sc := &scanner{
		exact: s.raw || s.nul, ending: '\n', use: use,
		source: bufio.NewReaderSize(nil, readBytes), text: make([]byte, maxLineBytes+1),
	}
	if s.nul {
		sc.ending = 0
	}
	for _, path := range paths {
		sc.path, sc.line = path, 0
		if err := withInput(path, p, sc.scanOne); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) scanOne(r io.Reader) error {
	s.source.Reset(r)
	if r = s.source; !s.exact {
		r = transform.NewReader(r, &prompt{Transformer: unicode.BOMOverride(transform.Nop)})
	}
	for held := 0; ; {
		n, err := s.readAvailable(r, s.text[held:min(held+readBytes, len(s.text))])
		fresh := s.text[held : held+n]
		held += n
		if last := bytes.LastIndexByte(fresh, s.ending); last >= 0 {
			rest := fresh[last+1:]
			if err := s.split(s.text[:held-len(rest)]); err != nil {
				return err
			}
			held = copy(s.text, rest)
		}
		switch {
		case held > maxLineBytes:
			return fmt.Errorf("%s: line %d is longer than the limit of %d MiB", inputName(s.path), s.line+1, maxLineBytes>>20)
		case err == nil:
		case errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("%s: its compressed data is cut short", s.path)
		case !errors.Is(err, io.EOF):
			return named(s.path, err)
		case held > 0:
			return s.split(append(s.text[:held], s.ending))
		default:
			return nil
		}
	}
}

// readAvailable reads once, and then on for as long as that cannot block.
func (s *scanner) readAvailable(r io.Reader, to []byte) (total int, err error) {
	const longestRune = 4
	for more := true; more; more = err == nil && total < len(to) && s.source.Buffered() >= longestRune {
		var n int
		n, err = r.Read(to[total:])
		total += n
	}
	return total, err
}

// prompt keeps the decoder from holding back a first line that is shorter than a byte-order mark.
type prompt struct {
	transform.Transformer
	started bool
}

func (p *prompt) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	atEOF = atEOF || !p.started && len(src) == 2 && src[1] == '\n'
	nDst, nSrc, err = p.Transformer.Transform(dst, src, atEOF)
	p.started = p.started || nSrc > 0
	return nDst, nSrc, err
}

// split uses text, which is whole lines.
func (s *scanner) split(text []byte) error {
	if s.line == 0 {
		if err := s.checkStart(text); err != nil {
			return err
		}
	}
	for len(text) > 0 {
		keys, lines := s.keys[:0], s.lines[:0]
		for ; len(text) > 0 && len(keys) < batchKeys; s.line++ {
			end := bytes.IndexByte(text, s.ending)
			key, line := text[:end], text[:end+1]
			text = text[end+1:]
			if !s.exact {
				if key = trim(key); len(key) == 0 {
					continue
				}
			}
			keys, lines = append(keys, key), append(lines, line)
		}
		s.keys, s.lines = keys, lines
		if err := s.use(&s.batch); err != nil {
			return err
		}
	}
	return nil
}

// trim spares most keys a call. Files that were joined have marks on later lines.
func trim(key []byte) []byte {
	if n := len(key); n > 0 && int8(key[0]) > ' ' && int8(key[n-1]) > ' ' {
		return key
	}
	return bytes.TrimSpace(bytes.TrimPrefix(key, []byte("\ufeff")))
}

// checkStart refuses a filter, and warns of a file that seems not to be lines of text.
func (s *scanner) checkStart(text []byte) error {
	if _, err := bloom.NewView(text); bytes.HasPrefix(text, []byte("\x89B")) && !errors.Is(err, bloom.ErrNotFilter) {
		return fmt.Errorf("%s is a filter, and a list of keys belongs here", inputName(s.path))
	}
	switch first := bytes.TrimSpace(text[:bytes.IndexByte(text, s.ending)]); {
	case s.exact:
	case bytes.HasPrefix(text, []byte("\x1f\x8b\x08")):
		return fmt.Errorf("%s is compressed: name it *.gz, or pipe it through zcat", inputName(s.path))
	case bytes.IndexByte(first, 0) >= 0:
		warn("%s: line 1 has NUL bytes; use --null-data for keys that end in NUL, or give UTF-16 its byte-order mark",
			inputName(s.path))
	case bytes.IndexByte(first, '\r') >= 0:
		warn(`%s: line 1 has carriage returns inside, which do not end a key; if they should, use tr '\r' '\n'`, inputName(s.path))
	}
	return nil
}
