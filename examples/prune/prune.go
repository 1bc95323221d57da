package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	arrowparquet "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/compat/parquet"
)

// candidates returns, for each row group, whether it may have each value in the
// column. A group may have any if it has no filter, or one of an unknown kind,
// such as a compressed one.
func candidates(file io.ReaderAt, meta *metadata.FileMetaData, column string, values []string) ([][]bool, error) {
	index := meta.Schema.ColumnIndexByName(column)
	if index < 0 {
		return nil, fmt.Errorf("no column %q", column)
	}
	keys, err := keysOf(meta.Schema.Column(index), values)
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", column, err)
	}
	groups := make([][]bool, meta.NumRowGroups())
	for g := range groups {
		chunk, err := meta.RowGroup(g).ColumnChunk(index)
		if err != nil {
			return nil, err
		}
		groups[g] = slices.Repeat([]bool{true}, len(values))
		if offset := chunk.BloomFilterOffset(); offset > 0 {
			filter, err := parquet.Read(io.NewSectionReader(file, offset, math.MaxInt64))
			if errors.Is(err, bloom.ErrVersion) {
				continue
			}
			if err != nil {
				return nil, fmt.Errorf("row group %d: %w", g, err)
			}
			filter.MayContainBatch(keys, groups[g])
		}
	}
	return groups, nil
}

// keysOf reads values as the column's physical type: any other would miss.
func keysOf(column *schema.Column, values []string) (parquet.Keys, error) {
	signed := true
	switch logical := column.LogicalType().(type) {
	case schema.IntLogicalType:
		signed = logical.IsSigned()
	case schema.NoLogicalType, schema.StringLogicalType:
	default:
		return parquet.Keys{}, fmt.Errorf("this example reads numbers and text, and not %v", logical)
	}
	switch column.PhysicalType() {
	case arrowparquet.Types.Int32:
		return parseAll(values, integer[uint32](32, signed))
	case arrowparquet.Types.Int64:
		return parseAll(values, integer[uint64](64, signed))
	case arrowparquet.Types.Float:
		return parseAll(values, float[float32](32))
	case arrowparquet.Types.Double:
		return parseAll(values, float[float64](64))
	case arrowparquet.Types.ByteArray:
		return parquet.Values(values), nil
	}
	return parquet.Keys{}, fmt.Errorf("this example reads numbers and text, and not %v", column.PhysicalType())
}

func integer[T uint32 | uint64](bits int, signed bool) func(string) (T, error) {
	return func(text string) (T, error) {
		if signed {
			value, err := strconv.ParseInt(text, 10, bits)
			return T(value), err
		}
		value, err := strconv.ParseUint(text, 10, bits)
		return T(value), err
	}
}

func float[T float32 | float64](bits int) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := strconv.ParseFloat(text, bits)
		return T(value), err
	}
}

func parseAll[T parquet.Value](texts []string, parse func(string) (T, error)) (_ parquet.Keys, err error) {
	values := make([]T, len(texts))
	for i, text := range texts {
		if values[i], err = parse(text); err != nil {
			return parquet.Keys{}, err
		}
	}
	return parquet.Values(values), nil
}
