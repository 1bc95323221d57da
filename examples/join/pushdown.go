package main

import (
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/bloom/bloom"
)

// columns are the key columns of some rows. They have the same length.
type columns []arrow.Array

func (c columns) rows() int { return c[0].Len() }

func (c columns) hasNull(row int) bool {
	return slices.ContainsFunc(c, func(column arrow.Array) bool { return column.IsNull(row) })
}

// hash returns each row's hash, in buffer if that has room.
func (c columns) hash(buffer []uint64, seed uint64) []uint64 {
	hashes := slices.Grow(buffer[:0], c.rows())[:c.rows()]
	keysOf(c[0]).Hash(hashes, seed)
	for _, column := range c[1:] {
		keysOf(column).Combine(hashes)
	}
	return hashes
}

// keysOf describes an array's values where they lie.
func keysOf(column arrow.Array) bloom.Keys {
	if column.Len() == 0 {
		return bloom.Keys{} // An empty array need not have buffers.
	}
	switch a := column.(type) {
	case *array.Int32:
		return bloom.Ints(a.Int32Values()) // Equal integers are one key, whatever their width.
	case *array.Int64:
		return bloom.Ints(a.Int64Values())
	case *array.String:
		// A slice's offsets index the whole buffer, and not a.ValueBytes().
		var data []byte
		if buffer := a.Data().Buffers()[2]; buffer != nil {
			data = buffer.Bytes()
		}
		return bloom.Offsets(data, a.ValueOffsets())
	}
	panic(fmt.Sprintf("keysOf has no case for %s", column.DataType()))
}

// A pushdown is what the build side of a join hands to the scan of the probe
// side. It is for one goroutine, as it reuses its buffers.
type pushdown struct {
	filter *bloom.Filter
	hashes []uint64
	rows   []uint32
}

func newPushdown(build columns) (*pushdown, error) {
	filter, err := bloom.New(build.rows(), 0.01)
	if err != nil {
		return nil, err
	}
	// Null rows go in as whatever bytes they hold, which can only add false positives.
	hashes := build.hash(nil, filter.Seed())
	filter.AddBatch(bloom.Hashes(hashes))
	return &pushdown{filter: filter, hashes: hashes}, nil
}

// survivors returns the rows of batch that may have a partner, until the next call.
func (p *pushdown) survivors(batch columns) []uint32 {
	p.hashes = batch.hash(p.hashes, p.filter.Seed())
	p.rows = p.filter.Select(p.rows[:0], bloom.Hashes(p.hashes))
	// A null equals nothing, but its bytes may equal a real key.
	return slices.DeleteFunc(p.rows, func(row uint32) bool { return batch.hasNull(int(row)) })
}
