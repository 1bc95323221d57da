// Package compressed reads files that their names call compressed, and knows
// compressed data and archives that come under other names.
package compressed

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

const bufferBytes = 64 << 10

var errCut = errors.New("its compressed data is cut short")

// Open returns the content of the file of this name, which r reads. If the name
// ends in .gz, .zst, .xz or .bz2, that is all its streams, decompressed. Except
// for .gz, a file that lacks the format's magic number is read as it is.
func Open(r io.Reader, name string) (io.Reader, error) {
	f := formatNamed(name)
	if f == nil {
		return r, nil
	}
	source := bufio.NewReaderSize(r, bufferBytes)
	start, err := source.Peek(longestMagic)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case f.endsInMagic(start):
		return nil, errCut
	case !f.begins(start) && f.suffix != ".gz":
		return source, nil
	case !f.begins(start):
		return nil, cmp.Or(Check(start, "it"), errors.New("not a gzip file"))
	}
	content, err := f.open(source)
	if err != nil {
		return nil, explain(err)
	}
	return explained{content}, nil
}

type explained struct{ io.Reader }

func (e explained) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	return n, explain(err)
}

func explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}

func openBzip2(source *bufio.Reader) (io.Reader, error) { return bzip2.NewReader(source), nil }

func openZstd(source *bufio.Reader) (io.Reader, error) {
	return zstd.NewReader(source, zstd.WithDecoderConcurrency(1)) // So it starts no goroutine, and needs no Close.
}

// paddedGzip reads streams that NULs may follow, as on tapes.
type paddedGzip struct {
	source *bufio.Reader
	stream *gzip.Reader
}

func openGzip(source *bufio.Reader) (io.Reader, error) {
	stream, err := gzip.NewReader(source)
	if err != nil {
		return nil, err
	}
	stream.Multistream(false)
	return paddedGzip{source, stream}, nil
}

func (g paddedGzip) Read(p []byte) (int, error) {
	for {
		n, err := g.stream.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		for next := byte(0); next == 0; {
			if next, err = g.source.ReadByte(); err != nil {
				return 0, err
			}
		}
		if err := errors.Join(g.source.UnreadByte(), g.stream.Reset(g.source)); err != nil {
			return 0, err
		}
		g.stream.Multistream(false)
	}
}

func openXZ(source *bufio.Reader) (io.Reader, error) { return xz.NewReader(&xzSource{reader: source}) }

// xzSource ends cleanly only after a stream's footer and its padding. The decoder
// would take a cut between two blocks for the end.
type xzSource struct {
	reader *bufio.Reader
	last   [2]byte // but for NULs
}

func (s *xzSource) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	data := bytes.TrimRight(p[:n], "\x00")
	for _, b := range data[max(len(data)-len(s.last), 0):] {
		s.last = [2]byte{s.last[1], b}
	}
	if errors.Is(err, io.EOF) && string(s.last[:]) != "YZ" {
		err = errCut
	}
	return n, err
}
