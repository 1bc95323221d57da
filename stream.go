package bloom

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// WriteTo writes the stored form of f, which is the same bytes from every kernel
// and architecture. The zero Filter has none, and gives [ErrConfig].
func (f *Filter) WriteTo(w io.Writer) (written int64, err error) {
	if !f.beginRead() {
		return 0, fmt.Errorf("%w: the zero Filter cannot be stored", ErrConfig)
	}
	write := func(data []byte) error {
		n, err := w.Write(data)
		written += int64(n)
		if err == nil && n < len(data) {
			return io.ErrShortWrite
		}
		return err
	}
	h := header{plan: f.Plan(), seed: f.seed, checksum: f.checksum()}
	if err := write(h.encode()); err != nil {
		return written, err
	}
	for run := range slices.Chunk(f.bytes(), runBytes) {
		if err := write(run); err != nil {
			return written, err
		}
	}
	return written, nil
}

// ReadFrom replaces f with one stored filter, and reads nothing past its end.
// It checks every byte, and leaves f as it was on any error. If r is already at
// its end, the error matches [io.EOF] as well as [ErrNotFilter].
//
// A header alone cannot make it allocate much. Where r has a Len or Seek method
// to show that the bytes are there, it needs no memory but the filter's, and
// otherwise a quarter more.
func (f *Filter) ReadFrom(r io.Reader) (read int64, err error) {
	s := source{reader: r}
	t, err := s.readTable(f.options)
	if err == nil {
		f.table = t
	}
	return s.read, err
}

// source is a stream that holds one filter.
type source struct {
	reader io.Reader
	read   int64
	header header
}

func (s *source) readTable(o options) (table, error) {
	start := make([]byte, headerBytes)
	n, err := s.fill(start)
	if err != nil {
		return table{}, err
	}
	if err := s.header.decode(start[:n]); err != nil {
		return table{}, err
	}
	early, err := s.readProof()
	if err != nil {
		return table{}, err
	}
	o.seed = s.header.seed
	t, err := newTable(s.header.plan, o)
	if err != nil {
		return table{}, err
	}
	rest := t.bytes()
	for _, run := range early {
		rest = rest[copy(rest, run):]
	}
	if err := s.fillBlocks(rest); err != nil {
		return table{}, err
	}
	return t, t.verify(s.header.checksum)
}

// readProof returns once there is reason to trust the header's size: the reader
// says that it has that much, or a quarter of it has arrived. It returns what
// it had to read.
func (s *source) readProof() (runs [][]byte, err error) {
	size := s.header.plan.Bytes
	left, err := remaining(s.reader)
	if err != nil || left >= size {
		return nil, err
	}
	if _, cannotGrow := s.reader.(io.Seeker); cannotGrow && left > 0 {
		return nil, s.header.checkLength(left)
	}
	for have := int64(0); have+runBytes <= size/4; have += runBytes {
		run := make([]byte, runBytes)
		if err := s.fillBlocks(run); err != nil {
			return nil, err
		}
		runs = append(runs, run)
		// Asking this late lets a stream that is merely short be called damaged,
		// and still stops one that could never fit before it fills the memory.
		if have == 16<<20 {
			if err := checkMemory(size); err != nil {
				return nil, err
			}
		}
	}
	return runs, nil
}

// remaining returns how many bytes r is known to have left, or 0.
func remaining(r io.Reader) (int64, error) {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len()), nil
	case io.Seeker:
		if here, err := r.Seek(0, io.SeekCurrent); err == nil { // A pipe cannot seek.
			if end, err := r.Seek(0, io.SeekEnd); err == nil {
				_, err = r.Seek(here, io.SeekStart)
				return end - here, err
			}
		}
	}
	return 0, nil
}

// fill reads until b is full or the stream ends. Only other failures are errors.
func (s *source) fill(b []byte) (int, error) {
	n, err := io.ReadFull(s.reader, b)
	s.read += int64(n)
	switch unexpected := errors.Is(err, io.ErrUnexpectedEOF); {
	case unexpected && n == 0: // The reader's own word, as gzip's: this is no clean end.
		err = fmt.Errorf("%w: its stream is cut short (%w)", ErrDamaged, err)
	case unexpected || errors.Is(err, io.EOF):
		err = nil
	}
	return n, err
}

func (s *source) fillBlocks(b []byte) error {
	for run := range slices.Chunk(b, runBytes) {
		n, err := s.fill(run)
		if err != nil {
			return err
		}
		if n < len(run) {
			return s.header.checkLength(s.read - headerBytes)
		}
	}
	return nil
}

// readWhole is readTable for a stream that must end with its filter.
func (s *source) readWhole(o options) (table, error) {
	t, err := s.readTable(o)
	if err == nil {
		_, err = s.fill(make([]byte, 1))
	}
	if err != nil {
		return table{}, err
	}
	return t, s.header.checkLength(s.read - headerBytes)
}
