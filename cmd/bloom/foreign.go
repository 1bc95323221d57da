package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/compat/bitsandblooms"
	"github.com/bloom/bloom/compat/guava"
	"github.com/bloom/bloom/compat/spark"
	"github.com/bloom/bloom/internal/cli/compressed"
	"github.com/bloom/bloom/internal/cli/lines"
	"github.com/bloom/bloom/internal/cli/values"
	"github.com/bloom/bloom/internal/memory"
)

// A foreign is a filter that another system wrote.
type foreign struct {
	foreignFilter
	order   binary.ByteOrder // of an integer key's 8 bytes
	details []any            // the format's own labels and values, for info

	format    string
	fileBytes int64
}

type foreignFilter interface {
	MayContainBatch(keys bloom.Keys, out []bool) (hits int)
	Hashes() int
	EstimatedRate() float64
}

var formats = map[string]func(data []byte) (*foreign, error){
	"bitsandblooms": parseBitsAndBlooms,
	"guava":         parseGuava,
	"spark":         parseSpark,
}

func parseBitsAndBlooms(data []byte) (*foreign, error) {
	f := new(bitsandblooms.Filter)
	parse := f.UnmarshalBinary
	if bytes.HasPrefix(data, []byte("{")) { // In the binary form, that would be over 2^62 bits.
		parse = f.UnmarshalJSON
	}
	if err := parse(data); err != nil {
		return nil, err
	}
	return &foreign{foreignFilter: f, order: binary.BigEndian, details: []any{"bits", f.Bits()}}, nil
}

func parseGuava(data []byte) (*foreign, error) {
	f, err := guava.Parse(data)
	if err != nil {
		return nil, err
	}
	return &foreign{foreignFilter: f, order: binary.LittleEndian, details: []any{"bits", 8 * f.SizeBytes(), "strategy", f.Strategy()}}, nil
}

func parseSpark(data []byte) (*foreign, error) {
	f, err := spark.Parse(data)
	if err != nil {
		return nil, err
	}
	details := []any{"bits", 8 * f.SizeBytes(), "version", f.Version(), "seed", fmt.Sprint(f.Seed())}
	return &foreign{foreignFilter: f, order: binary.LittleEndian, details: details}, nil
}

func addFormatFlag(c *cobra.Command) *values.Flag[string] {
	names := slices.Sorted(maps.Keys(formats))
	flag := choice("F", names...)
	c.Flags().Var(flag, "format", "the other system that wrote FILTER: "+strings.Join(names, ", "))
	return flag
}

func loadForeign(path, format string) (*foreign, error) {
	data, err := readWhole(path)
	if err != nil {
		return nil, err
	}
	f, err := formats[format](data)
	if err == nil {
		f.format, f.fileBytes = format, int64(len(data))
		return f, nil
	}
	if _, err := bloom.NewView(data); !errors.Is(err, bloom.ErrNotFilter) {
		return nil, fmt.Errorf("%s is one of bloom's own filters: leave out --format", inputName(path))
	}
	return nil, cmp.Or(compressed.Check(data, inputName(path)), fmt.Errorf("%s, read as --format %s: %w", inputName(path), format, err))
}

// readWhole returns the content of a file, or an error before it would fill the memory.
func readWhole(path string) (data []byte, err error) {
	const leastBytes = 64 << 10
	err = withInput(path, func(r io.Reader) error {
		r, err := compressed.Open(r, path)
		for size := fileSize(path) + leastBytes; err == nil; size *= 2 {
			var larger []byte
			if larger, err = memory.Make[byte](size, memory.SmallPages); err == nil {
				filled := bytes.NewBuffer(append(larger[:0], data...))
				_, err = io.CopyN(filled, r, size-int64(len(data))-bytes.MinRead) // A Buffer grows unless it has that much to spare.
				data = filled.Bytes()
			}
		}
		if err == io.EOF { //nolint:errorlint // An error that wraps it is no clean end.
			return nil
		}
		return named(path, err)
	})
	return data, err
}

func (f *foreign) describe() (string, any) {
	rate := f.EstimatedRate()
	fields := object{"format": f.format, "bytes": f.fileBytes, "hashes": f.Hashes(), "estimated_rate": rate}
	for pair := range slices.Chunk(f.details, 2) {
		fields[fmt.Sprint(pair[0])] = pair[1]
	}
	return facts("format", f.format, "size", describeSize(f.fileBytes)) + facts(f.details...) +
		facts("hashes", f.Hashes(), "rate now", values.Percent(rate)), fields
}

func (f *foreign) testStrings(b *lines.Batch, out []bool) (hits int, err error) {
	return f.MayContainBatch(bloom.Slices(b.Columns[0]), out), nil
}

func (f *foreign) testIntegers(b *lines.Batch, out []bool) (hits int, err error) {
	const width = 8
	var data [width * lines.BatchKeys]byte
	for i, key := range b.Columns[0] {
		signed, err := strconv.ParseInt(string(key), 10, 64)
		number := uint64(signed)
		if err != nil {
			if number, err = strconv.ParseUint(string(key), 10, 64); err != nil {
				return 0, fmt.Errorf("%s has %.80q, and --int64 takes decimal integers of 64 bits; if that is a header, use --header", b.Where(i), key)
			}
		}
		f.order.PutUint64(data[width*i:], number)
	}
	return f.MayContainBatch(bloom.Fixed(data[:width*len(b.Records)], width), out), nil
}
