package bloombeam

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"weak"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/bloombeam/internal/files"
	"github.com/bloom/bloom/internal/stored"
)

// loaded has the filters that this process's DoFns share. Beam does not promise to
// call Teardown, so a filter goes when the last DoFn that holds it is collected.
var loaded = struct {
	sync.Mutex
	filters map[string]weak.Pointer[bloom.Filter]
}{filters: map[string]weak.Pointer[bloom.Filter]{}}

// loadOnce returns the filter at path, which it reads unless it has one under that id.
func loadOnce(ctx context.Context, path, id string) (*bloom.Filter, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if f := loaded.filters[id].Value(); f != nil {
		return f, nil
	}
	f := new(bloom.Filter)
	err := files.Read(ctx, path, func(file io.Reader) error {
		if _, err := f.ReadFrom(file); errors.Is(err, io.EOF) {
			return fmt.Errorf("%s is not a filter: it is empty", path)
		} else if err != nil {
			return files.Named(path, err)
		}
		more, err := io.Copy(io.Discard, io.LimitReader(file, 1))
		if err == nil {
			err = stored.CheckLength(f.SizeBytes()+more, f.SizeBytes())
		}
		return files.Named(path, err)
	})
	if err != nil {
		return nil, err
	}
	loaded.filters[id] = weak.Make(f)
	return f, nil
}
