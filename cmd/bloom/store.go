package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/atomicfile"
)

// load reads the filter that is all of a file or of standard input.
func load(path string) (*bloom.Filter, error) {
	f := new(bloom.Filter)
	return f, withInput(path, nil, func(r io.Reader) error {
		_, err := f.ReadFrom(r)
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("%s is not a filter: it is empty", inputName(path))
		}
		if errors.Is(err, bloom.ErrNotFilter) {
			return fmt.Errorf("%s is not a filter; if it is a list of keys, make a filter of it with bloom build, or query it with --keys",
				inputName(path))
		}
		if err == nil {
			var extra int64
			if extra, err = io.Copy(io.Discard, io.LimitReader(r, 1)); extra > 0 {
				err = fmt.Errorf("%w: more data follows its end", bloom.ErrDamaged)
			}
		}
		return named(path, err)
	})
}

func addOutputFlag(c *cobra.Command) *string {
	return c.Flags().StringP("output", "o", "", "the `FILTER` to write, or - for standard output")
}

// checkOutput finds, before any work is done, why a filter should not be written to path.
func checkOutput(c *cobra.Command, path string) error {
	switch {
	case path == "":
		return usageError(c, fmt.Errorf("%s needs -o FILTER", c.Name()))
	case path == standardStream && isTerminal(os.Stdout):
		return errors.New("a filter is binary, and standard output is a terminal")
	case path == standardStream:
		return nil
	case isGzip(path):
		return fmt.Errorf("%s: filters are not written through gzip", path)
	}
	if err := atomicfile.Check(path); err != nil {
		return named(path, err)
	}
	m, err := bloom.OpenUnverified(path)
	switch {
	case err == nil:
		return m.Close()
	case errors.Is(err, bloom.ErrNotFilter) && !errors.Is(err, io.EOF):
		return fmt.Errorf("%s is not a filter, so bloom will not overwrite it; remove it, or choose another name", path)
	}
	return nil
}

// replace stores the filter that produce returns. No other bloom writes to path
// from before produce is called until then.
func replace(path string, produce func() (*bloom.Filter, error)) error {
	unlock, err := lock(path)
	if err != nil {
		return named(path, err)
	}
	defer unlock()
	f, err := produce()
	if err != nil {
		return err
	}
	name := path
	if path == standardStream {
		_, err = f.WriteTo(os.Stdout)
		name, err = "the filter", outputError(err)
	} else {
		err = named(path, save(path, f))
	}
	if err == nil {
		warnIfOverfull(name, f)
	}
	return err
}

// save is Filter.Save, except that a signal removes the temporary file.
func save(path string, f *bloom.Filter) error {
	signals := []os.Signal{syscall.SIGTERM}
	for _, s := range []os.Signal{os.Interrupt, hangup} {
		if !signal.Ignored(s) { // as under nohup
			signals = append(signals, s)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	err := atomicfile.Write(ctx, path, f)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted, and left as it was")
	}
	return err
}

// hangup is SIGHUP, a name that some platforms lack.
const hangup = syscall.Signal(1)
