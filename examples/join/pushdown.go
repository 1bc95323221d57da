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
	case *array.StringView:
		var buffers [][]byte
		for _, buffer := range a.Data().Buffers()[2:] {
			buffers = append(buffers, buffer.Bytes())
		}
		// A slice has its own part of the views, and all the buffers.
		views := a.Data().Buffers()[1].Bytes()[a.Offset()*arrow.ViewHeaderSizeBytes:]
		return bloom.StringViews(views[:a.Len()*arrow.ViewHeaderSizeBytes], buffers)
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
	byColumn []*bloom.Filter
	byRow    *bloom.Filter // of whole keys, if they have several columns
	hashes   []uint64
	rows     []uint32
}

func newPushdown(build columns) (*pushdown, error) {
	p := new(pushdown)
	// Null rows go in as whatever bytes they hold, which can only add false positives.
	// That needs their views to be valid, as those of arrow-go's builders are.
	for _, column := range build {
		filter, err := filterOf(keysOf(column))
		if err != nil {
			return nil, err
		}
		p.byColumn = append(p.byColumn, filter)
	}
	var err error
	if len(build) > 1 {
		p.hashes = build.hash(nil, 0)
		p.byRow, err = filterOf(bloom.Hashes(p.hashes))
	}
	return p, err
}

// filterOf returns a filter of the keys, with seed 0.
func filterOf(keys bloom.Keys) (*bloom.Filter, error) {
	filter, err := bloom.New(keys.Len(), 0.01)
	if err != nil {
		return nil, err
	}
	filter.AddBatch(keys)
	return filter, nil
}

func (p *pushdown) sizeBytes() (size int64) {
	for _, filter := range p.byColumn {
		size += filter.SizeBytes()
	}
	if p.byRow != nil {
		size += p.byRow.SizeBytes()
	}
	return size
}

// survivors returns the rows of batch that may have a partner, until the next call.
// Each filter is asked only about the rows that those before it left selected.
func (p *pushdown) survivors(batch columns) []uint32 {
	p.rows = p.rows[:0]
	for row := range batch.rows() {
		if !batch.hasNull(row) { // A null equals nothing.
			p.rows = append(p.rows, uint32(row))
		}
	}
	for i, column := range batch {
		p.rows = p.byColumn[i].Refine(p.rows, keysOf(column))
	}
	if p.byRow != nil && len(p.rows) > 0 { // Each value may occur, and yet never beside the others.
		p.hashes = batch.hash(p.hashes, p.byRow.Seed())
		p.rows = p.byRow.Refine(p.rows, bloom.Hashes(p.hashes))
	}
	return p.rows
}
