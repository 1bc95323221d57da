package bloom

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"

	"github.com/bloom/bloom/internal/atomicfile"
	"github.com/bloom/bloom/internal/memory"
)

// Save stores f at path atomically: it writes and syncs a temporary file in the
// same directory, then renames it. A crash or a full disk leaves the old file
// whole, and readers that have it open or mapped keep it. Save follows symbolic
// links and keeps an existing file's permissions and, where it may, its owner. A
// process that is killed may leave a file named .bloom-*.tmp.
func (f *Filter) Save(path string) error {
	return pathError("save", path, atomicfile.Write(context.Background(), path, f))
}

// Load reads and checks the filter that is all of the file at path.
func Load(path string) (*Filter, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := source{reader: file}
	t, err := s.readWhole(options{})
	if err != nil {
		return nil, pathError("load", path, err)
	}
	return &Filter{t}, nil
}

// Mapped queries a filter in its file, which processes share through the page
// cache. It takes any number of readers. The file must not be changed in place
// while it is open; replacing it with [Filter.Save] is safe.
type Mapped struct {
	table
	mapping      []byte // nil if the file was read instead
	wantChecksum uint64
}

// Open maps the filter at path and checks all of it. It reads the file instead
// where it cannot be mapped: a pipe, or on Windows or WebAssembly.
func Open(path string) (*Mapped, error) {
	m, err := OpenUnverified(path)
	if err != nil || m.mapping == nil {
		return m, err
	}
	if err := m.Verify(); err != nil {
		return nil, errors.Join(pathError("open", path, err), m.Close())
	}
	return m, nil
}

// OpenUnverified is [Open] for a file too large to read through. It checks only
// the header and the length, so damaged blocks can lose keys unnoticed until
// [Mapped.Verify] is called.
func OpenUnverified(path string) (*Mapped, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := mapFile(file)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	return m, nil
}

func mapFile(file *os.File) (*Mapped, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !memory.CanMap || !info.Mode().IsRegular() || info.Size() == 0 {
		s := source{reader: file}
		t, err := s.readWhole(options{})
		return &Mapped{table: t, wantChecksum: s.header.checksum}, err
	}
	if info.Size() > math.MaxInt {
		return nil, fmt.Errorf("%w: it has %d bytes, and this platform maps at most %d", ErrTooLarge, info.Size(), math.MaxInt)
	}
	mapping, err := memory.Map(file, int(info.Size()))
	if err != nil {
		return nil, err
	}
	view, err := NewView(mapping)
	if err != nil {
		return nil, errors.Join(err, memory.Unmap(mapping))
	}
	h := view.header()
	t := tableOf(h.plan, options{seed: h.seed}, blocksOf(mapping[headerBytes:]))
	return &Mapped{table: t, mapping: mapping, wantChecksum: h.checksum}, nil
}

// Verify reads all the blocks, and returns [ErrDamaged] if they have changed.
func (m *Mapped) Verify() error { return m.verify(m.wantChecksum) }

// Close releases the file. No query may be running, and a later one panics.
// Closing again does nothing.
func (m *Mapped) Close() error {
	mapping := m.mapping
	m.blocks, m.rounds, m.mapping, m.closed = nil, 0, nil, true
	if mapping == nil {
		return nil
	}
	return memory.Unmap(mapping)
}

// pathError names the file in err, unless err is nil or does so already.
func pathError(op, path string, err error) error {
	var named *fs.PathError
	if err == nil || errors.As(err, &named) && named.Path == path {
		return err
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
