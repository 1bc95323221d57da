package stored

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/bloom/bloom/internal/atomicfile"
	"github.com/bloom/bloom/internal/layout"
	"github.com/bloom/bloom/internal/memory"
)

// Write writes the stored filter whose body is those parts, which must not change meanwhile.
func Write(w io.Writer, h Header, body ...[]byte) (written int64, err error) {
	h.Checksum = checksumOf(body...)
	for _, part := range append([][]byte{h.Encode()}, body...) {
		for stretch := range slices.Chunk(part, layout.StretchBytes) {
			n, err := w.Write(stretch)
			written += int64(n)
			if err == nil && n < len(stretch) {
				err = io.ErrShortWrite
			}
			if err != nil {
				return written, err
			}
		}
	}
	return written, nil
}

// Append appends what filter writes, which has a body of about size bytes, to b.
func Append(b []byte, filter io.WriterTo, size int64) ([]byte, error) {
	if err := memory.Fits(HeaderBytes + size); err != nil {
		return b, err
	}
	buffer := bytes.NewBuffer(b)
	buffer.Grow(HeaderBytes + int(size))
	_, err := filter.WriteTo(buffer)
	return buffer.Bytes(), err
}

// Save replaces the file at path with what filter writes, atomically.
func Save(path string, filter io.WriterTo) error {
	return pathError("save", path, atomicfile.Write(context.Background(), path, filter))
}

// Live is a filter that may change while it is saved. It is read only once, so
// its header goes last, and only Save can write it.
type Live struct {
	Header Header
	// Body yields copies of the body's parts. It may reuse one buffer.
	Body iter.Seq[[]byte]
}

// WriteTo needs a new file for w, which it writes out of order.
func (l Live) WriteTo(w io.Writer) (written int64, err error) {
	file, ok := w.(io.WriterAt)
	if !ok {
		return 0, errors.ErrUnsupported
	}
	var hasher xxh3.Hasher
	body := io.MultiWriter(io.NewOffsetWriter(file, HeaderBytes), &hasher)
	for part := range l.Body {
		n, err := body.Write(part)
		if written += int64(n); err != nil {
			return written, err
		}
	}
	l.Header.Checksum = hasher.Sum64()
	n, err := file.WriteAt(l.Header.Encode(), 0)
	return written + int64(n), err
}

// pathError names the file in err, unless err is nil or does so already.
func pathError(op, path string, err error) error {
	var named *fs.PathError
	if err == nil || errors.As(err, &named) && named.Path == path {
		return err
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
