package lines

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// collectBytes is how much garbage encoding/csv may leave, at a string a record.
// The collector would let it grow as large as the filter.
const collectBytes = 8 << 20

// rows cuts an input into records, and those into fields.
type rows struct {
	*Scanner
	flush     func() error // is called before the rows given so far become invalid
	separator []byte       // the delimiter, or nil for white space

	record []byte
	fields [][]byte
	start  int64 // the record's first line

	unsplit []byte   // the text after fields, in a record without quotes
	unused  []string // the fields after fields, in a record with quotes

	chunk   []byte
	suspect bool // The chunk has a NUL, or a CR that ends no line.

	quoted *csv.Reader // reads through the method Read
	unread []byte      // what quoted has yet to read of a line
	lines  []byte      // what it has been given of a record
	copies []byte      // the records and fields that came from it since the last flush
	litter int         // the garbage that it has left, in bytes
}

func newRows(s *Scanner, flush func() error) *rows {
	r := &rows{Scanner: s, flush: flush}
	if delimiter := s.delimiter(); delimiter != 0 {
		r.separator = []byte(string(delimiter))
	}
	if s.CSV {
		r.quoted = csv.NewReader(r)
		r.quoted.Comma, r.quoted.FieldsPerRecord, r.quoted.ReuseRecord = s.delimiter(), -1, true
		r.quoted.TrimLeadingSpace = !s.exact() && !unicode.IsSpace(s.delimiter())
	}
	return r
}

// nextLine returns a line with its ending.
func (r *rows) nextLine() (line []byte, err error) {
	if len(r.chunk) == 0 {
		if err := r.flush(); err != nil {
			return nil, err
		}
		r.copies = r.copies[:0]
		if r.chunk, err = r.nextChunk(); err != nil {
			return nil, err
		}
		r.suspect = !r.exact() && (bytes.IndexByte(r.chunk, 0) >= 0 ||
			bytes.IndexByte(r.chunk, '\r') >= 0 && bytes.Count(r.chunk, []byte("\r")) > bytes.Count(r.chunk, []byte("\r\n")))
	}
	end := bytes.IndexByte(r.chunk, r.ending()) + 1
	line, r.chunk = r.chunk[:end], r.chunk[end:]
	if r.line++; r.suspect {
		r.checkText(bytes.TrimSpace(line[:end-1]), r.line)
	}
	return line, nil
}

// next reads a record, and its fields up to the most that are wanted. After a
// *csv.ParseError, the next record can be read.
func (r *rows) next(most int) (err error) {
	if r.record, err = r.nextLine(); err != nil {
		return err
	}
	if r.start = r.line; r.record[0] == mark[0] && !r.exact() {
		r.record = withoutMark(r.record)
	}
	r.fields, r.unsplit, r.unused = r.fields[:0], nil, nil
	text := r.record[:len(r.record)-1]
	switch {
	case len(r.Fields) == 0:
		r.fields = append(r.fields, text)
	case r.separator == nil:
		for field := range bytes.FieldsSeq(text) {
			if r.fields = append(r.fields, field); len(r.fields) == most {
				break
			}
		}
	case !r.CSV:
		r.split(text, most)
	case bytes.IndexByte(text, '"') < 0: // encoding/csv would do the same, with two copies and an allocation.
		r.split(bytes.TrimSuffix(text, []byte("\r")), most)
	default:
		return r.readQuoted(most)
	}
	return nil
}

func (r *rows) split(text []byte, most int) {
	fields := r.fields
	for len(fields) < most {
		var end int
		if len(r.separator) == 1 {
			end = bytes.IndexByte(text, r.separator[0])
		} else {
			end = bytes.Index(text, r.separator)
		}
		if end < 0 {
			fields, text = append(fields, text), nil
			break
		}
		fields, text = append(fields, text[:end]), text[end+len(r.separator):]
	}
	r.fields, r.unsplit = fields, text
}

// readQuoted reads the record whose first line is r.record.
func (r *rows) readQuoted(most int) error {
	r.unread, r.lines = r.record, append(r.lines[:0], r.record...)
	fields, err := r.quoted.Read()
	r.copies = append(r.copies, r.lines...)
	r.record = r.copies[len(r.copies)-len(r.lines):]
	most = min(most, len(fields))
	r.unused = fields[most:]
	for _, field := range fields[:most] {
		r.copies = append(r.copies, field...)
		r.fields = append(r.fields, r.copies[len(r.copies)-len(field):])
	}
	if r.litter += len(r.record); r.litter > collectBytes {
		runtime.GC()
		r.litter = 0
	}
	return err
}

// Read gives r.quoted one line at a time, so that it never reads past its record.
func (r *rows) Read(p []byte) (n int, err error) {
	if len(r.unread) == 0 {
		r.unread, err = r.nextLine()
		if errors.Is(err, errLong) || len(r.lines)+len(r.unread) > MaxBytes+1 {
			return 0, fmt.Errorf("%s: the record at line %d %w; does it lack a closing quote?", r.text.name, r.start, errLong)
		}
		r.lines = append(r.lines, r.unread...)
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, err
}

// isWiderThan reports whether a field after the first width is not empty. At most
// width fields may have been wanted.
func (r *rows) isWiderThan(width int) bool {
	spare := width - len(r.fields)
	if len(r.unused) > spare {
		return strings.TrimSpace(strings.Join(r.unused[spare:], "")) != ""
	}
	if len(r.unsplit) == 0 || bytes.Count(r.unsplit, r.separator) < spare {
		return false
	}
	surplus := bytes.Split(r.unsplit, r.separator)[spare:]
	return len(bytes.TrimSpace(bytes.Join(surplus, nil))) > 0
}

// isEmpty reports whether all the fields that were read are empty.
func (r *rows) isEmpty() bool {
	return !slices.ContainsFunc(r.fields, func(field []byte) bool { return len(keyOf(field)) > 0 })
}
