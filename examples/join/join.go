package main

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/array"
)

const batchRows = 1024

// stats count what a join did.
type stats struct {
	filterBytes int64
	lookups     int // probe rows that reached the hash table
	matched     int // those that had a partner
}

// hashJoin calls emit for each pair of rows whose keys are equal and not null.
func hashJoin(build, probe columns, emit func(buildRow, probeRow int)) (stats, error) {
	table := map[string][]int{}
	for row := range build.rows() {
		if !build.hasNull(row) {
			key := build.tableKey(row)
			table[key] = append(table[key], row)
		}
	}
	p, err := newPushdown(build)
	if err != nil {
		return stats{}, err
	}

	s := stats{filterBytes: p.sizeBytes()}
	for start := 0; start < probe.rows(); start += batchRows {
		batch := probe.slice(start, min(start+batchRows, probe.rows()))
		for _, row := range p.survivors(batch) {
			partners := table[batch.tableKey(int(row))]
			s.lookups++
			s.matched += min(len(partners), 1)
			for _, buildRow := range partners {
				emit(buildRow, start+int(row))
			}
		}
		for _, column := range batch {
			column.Release()
		}
	}
	return s, nil
}

// slice returns some rows of c, in the same buffers.
func (c columns) slice(from, to int) columns {
	sliced := make(columns, len(c))
	for i, column := range c {
		sliced[i] = array.NewSlice(column, int64(from), int64(to))
	}
	return sliced
}

func (c columns) tableKey(row int) string {
	var key []byte
	for _, column := range c {
		key = strconv.AppendQuote(key, column.ValueStr(row))
	}
	return string(key)
}
