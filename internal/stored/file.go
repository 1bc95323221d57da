package stored

import (
	"errors"
	"math"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/bloom/bloom/internal/memory"
)

// A File is a stored filter that is queried in its file. Its mapping ends with
// Close or when the File is collected, so whoever reads Body must keep the File
// alive until it has finished.
type File struct {
	Header Header
	Body   []byte

	mapping []byte // nil if the file was read instead
	cleanup runtime.Cleanup
}

// A Sizer checks the fields of a header, and returns the size of its body.
type Sizer func(Header) (int64, error)

// mapFile is a variable so that a test can stand in for a file system that cannot map.
var mapFile = memory.Map

// Open maps the filter at path, checks its header and length and, if asked, its
// body. A file that cannot be mapped is read, and always checked.
func Open(path string, kind Kind, bodySize Sizer, verify bool) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	f, err := open(file, kind, bodySize)
	if err == nil && verify && f.mapping != nil {
		if err = f.Verify(); err != nil {
			err = errors.Join(err, f.Close())
		}
	}
	if err != nil {
		return nil, pathError("open", path, err)
	}
	return f, nil
}

func open(file *os.File, kind Kind, bodySize Sizer) (*File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > math.MaxInt {
		return readFile(file, kind, bodySize)
	}
	mapping, err := mapFile(file, int(info.Size()))
	if err != nil {
		return readFile(file, kind, bodySize)
	}
	f := &File{mapping: mapping}
	if f.Header, err = Check(mapping, kind, bodySize); err != nil {
		return nil, errors.Join(err, memory.Unmap(mapping))
	}
	f.Body = mapping[HeaderBytes:]
	f.cleanup = runtime.AddCleanup(f, func(mapping []byte) { _ = memory.Unmap(mapping) }, mapping) // Nobody is left to tell.
	countMapping()
	return f, nil
}

// Check returns the header of the stored filter that is all of data. It checks
// that and the length, in constant time and without allocating.
func Check(data []byte, kind Kind, bodySize Sizer) (h Header, err error) {
	if err := h.Decode(data, kind); err != nil {
		return h, err
	}
	size, err := bodySize(h)
	if err != nil {
		return h, err
	}
	return h, CheckLength(int64(len(data)-HeaderBytes), size)
}

func readFile(file *os.File, kind Kind, bodySize Sizer) (*File, error) {
	format := Format[File]{kind, func(r *Reader) (File, error) {
		size, err := bodySize(r.Header)
		if err != nil {
			return File{}, err
		}
		body, err := Read[byte](r, size, memory.HugePages)
		return File{Header: r.Header, Body: body}, err
	}}
	f := new(File)
	return f, format.read(f, &Reader{source: file}, true)
}

// The collector does not see mappings, of which Linux allows 65,530, so a program
// with a large heap could run out of them between two collections.
const mappingsPerCollection = 8192

var unclosed, unclosedAtCollection atomic.Int64

func countMapping() {
	n, last := unclosed.Add(1), unclosedAtCollection.Load()
	if n >= last+mappingsPerCollection && unclosedAtCollection.CompareAndSwap(last, n) {
		runtime.GC()
	}
}

// Verify reads the whole body, and returns ErrDamaged if it has changed.
func (f *File) Verify() error {
	defer runtime.KeepAlive(f)
	return Verify(f.Body, f.Header.Checksum)
}

// Close releases the body. It does nothing to a nil or a closed File.
func (f *File) Close() error {
	if f == nil || f.mapping == nil {
		return nil
	}
	mapping := f.mapping
	f.cleanup.Stop()
	f.Body, f.mapping = nil, nil
	unclosed.Add(-1)
	return memory.Unmap(mapping)
}
