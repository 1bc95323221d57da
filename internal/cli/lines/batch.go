package lines

import (
	"bytes"
	"fmt"

	"github.com/bloom/bloom"
)

// BatchKeys is the most keys in a batch.
const BatchKeys = 1024

// A Batch is some records that have keys. It lasts only until the next batch.
type Batch struct {
	// Records are as they came, each with its ending, but in UTF-8 and without a
	// byte-order mark.
	Records [][]byte

	// Columns has, for each of the key's fields, that field of every record. A
	// whole line is one field.
	Columns [][][]byte

	hashes [BatchKeys]uint64

	name   string  // of the input
	starts []int64 // in a table, each record's first line
	chunk  []byte  // in a list, the text that the records are cut from
	before int64   // and the number of lines before that
}

// Where returns the input and the line of record i, for a message.
func (b *Batch) Where(i int) string {
	if b.chunk == nil {
		return fmt.Sprintf("%s: line %d", b.name, b.starts[i])
	}
	record := b.Records[i]
	above, ending := b.chunk[:cap(b.chunk)-cap(record)], record[len(record)-1:]
	return fmt.Sprintf("%s: line %d", b.name, b.before+int64(bytes.Count(above, ending))+1)
}

// Keys returns the key of each record, for a filter of this seed.
func (b *Batch) Keys(seed uint64) bloom.Keys {
	first := bloom.Slices(b.Columns[0])
	if len(b.Columns) == 1 {
		return first
	}
	hashes := b.hashes[:first.Len()]
	first.Hash(hashes, seed)
	for _, column := range b.Columns[1:] {
		bloom.Slices(column).Combine(hashes)
	}
	return bloom.Hashes(hashes)
}

func (b *Batch) reset() {
	b.Records, b.starts = b.Records[:0], b.starts[:0]
	for i := range b.Columns {
		b.Columns[i] = b.Columns[i][:0]
	}
}
