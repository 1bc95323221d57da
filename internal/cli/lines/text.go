package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/compressed"
	"github.com/bloom/bloom/internal/errs"
)

const readBytes = 128 << 10

// A text cuts an input into chunks of whole lines.
type text struct {
	source  io.Reader
	name    string
	ending  byte
	decoder transform.Transformer // nil for exact bytes
	warn    func(string)

	raw       []byte
	undecoded []byte // in raw
	sourceErr error
	decoding  bool // The decoder has seen enough to know the encoding.

	buffer  []byte // Pages that no long line reaches cost no memory.
	rest    []byte // the start of a line, in buffer
	started bool   // A chunk has been checked.
	err     error
}

var errLong = fmt.Errorf("is longer than the limit of %d MiB", MaxBytes>>20)

func (t *text) reset(source io.Reader, name string, syntax Syntax, warn func(string)) {
	if t.buffer == nil {
		t.raw, t.buffer = make([]byte, readBytes), make([]byte, MaxBytes+1)
	}
	*t = text{source: source, name: name, ending: syntax.ending(), warn: warn, raw: t.raw, buffer: t.buffer}
	if !syntax.exact() {
		t.decoder = unicode.BOMOverride(transform.Nop)
	}
}

// next returns one or more lines, each with its ending, which last until the next
// call. It waits for input only while it has no whole line. Its errors name the
// input, except for io.EOF and errLong.
func (t *text) next() (chunk []byte, err error) {
	held := copy(t.buffer, t.rest)
	t.rest = nil
	for t.err == nil {
		var n int
		n, t.err = t.read(t.buffer[held:min(held+readBytes, len(t.buffer))])
		end := held + bytes.LastIndexByte(t.buffer[held:held+n], t.ending) + 1
		if end > held {
			t.rest = t.buffer[end : held+n]
			return t.buffer[:end], t.checkStart(t.buffer[:held+n])
		}
		if held += n; held > MaxBytes {
			t.err = errLong
		}
	}
	if !errors.Is(t.err, io.EOF) && !errors.Is(t.err, errLong) {
		return nil, fmt.Errorf("%s: %w", t.name, errs.WithoutPath(t.err))
	}
	if err := t.checkStart(t.buffer[:held]); err != nil {
		return nil, err
	}
	if held == 0 || errors.Is(t.err, errLong) {
		return nil, t.err
	}
	return append(t.buffer[:held], t.ending), nil
}

// read does what a transform.Reader would, without two of its three copies and
// without holding back a first line that is shorter than a byte-order mark.
func (t *text) read(to []byte) (int, error) {
	if t.decoder == nil {
		return t.source.Read(to)
	}
	for {
		shortLine := !t.decoding && len(t.undecoded) == 2 && t.undecoded[1] == '\n'
		n, used, err := t.decoder.Transform(to, t.undecoded, t.sourceErr != nil || shortLine)
		t.undecoded, t.decoding = t.undecoded[used:], t.decoding || used > 0
		switch {
		case n > 0:
			return n, nil
		case errors.Is(err, transform.ErrShortDst):
			return 0, errLong
		case t.sourceErr != nil:
			return 0, t.sourceErr
		}
		held := copy(t.raw, t.undecoded)
		n, t.sourceErr = t.source.Read(t.raw[held:])
		t.undecoded = t.raw[:held+n]
	}
}

// checkStart refuses, or warns of, an input that is something else than a list.
// start has all of the first line that there is.
func (t *text) checkStart(start []byte) error {
	if t.started {
		return nil
	}
	t.started = true
	if _, err := bloom.NewView(start); bytes.HasPrefix(start, []byte("\x89B")) && !errors.Is(err, bloom.ErrNotFilter) {
		return fmt.Errorf("%s is a filter, and a list of keys belongs here", t.name)
	}
	switch err := compressed.Check(start, t.name); {
	case err != nil && t.decoder != nil:
		return err
	case err != nil: // Exact keys can begin with any bytes.
		t.warn(fmt.Sprintf("taking its exact bytes as keys, though it seems that %v", err))
	case t.ending == 0 && bytes.IndexByte(start, 0) < 0 && bytes.IndexByte(start, '\n') >= 0:
		t.warn(t.name + " has line feeds and no NUL, so all of it is one key; for a key on each line, leave out -z")
	}
	return nil
}
