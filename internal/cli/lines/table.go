package lines

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A table takes keys from the fields of one input.
type table struct {
	*rows
	use     func(*Batch) error
	chosen  []int    // the places of the key's fields, from 0
	names   []string // the header's, if there is one
	tally   tally    // of the first rows, and of one that is in error
	started bool     // A row has had a key.
	doubted bool     // There has been a warning about the rows' shape.
}

// scanTable returns io.EOF at the end of the input.
func (s *Scanner) scanTable(use func(*Batch) error) error {
	t := &table{use: use}
	t.rows = newRows(s, t.useBatch)
	if err := t.choose(); err != nil {
		return err
	}
	most := slices.Max(t.chosen) + 1
	for {
		err := t.next(most)
		if err == nil {
			err = t.add()
		}
		if err != nil {
			// Like whole lines, the records before an error are used.
			if err := t.useBatch(); err != nil {
				return err
			}
			return t.explain(err)
		}
	}
}

func (t *table) useBatch() error {
	if len(t.batch.Records) == 0 {
		return nil
	}
	defer t.batch.reset()
	return t.use(&t.batch)
}

// add puts the row into the batch, if it has a key.
func (t *table) add() error {
	hasKey := t.exact()
	for _, place := range t.chosen {
		if place >= len(t.fields) {
			if !t.isEmpty() {
				return t.tooShort(place)
			}
			continue
		}
		if field := &t.fields[place]; !t.exact() && !isBare(*field) {
			*field = keyOf(*field)
		}
		hasKey = hasKey || len(t.fields[place]) > 0
	}
	if !hasKey {
		return nil
	}
	t.checkShape()
	for i, place := range t.chosen {
		var field []byte
		if place < len(t.fields) {
			field = t.fields[place]
		}
		t.batch.Columns[i] = append(t.batch.Columns[i], field)
	}
	t.batch.starts = append(t.batch.starts, t.start)
	if t.batch.Records = append(t.batch.Records, t.record); len(t.batch.Records) == BatchKeys {
		return t.useBatch()
	}
	return nil
}

func (t *table) tooShort(place int) error {
	t.tally.count(t.record)
	field := fmt.Sprint("field ", place+1)
	if t.names != nil {
		field += fmt.Sprintf(" (%q)", t.names[place])
	}
	return fmt.Errorf("%s: line %d has no %s, only %s%s", t.text.name, t.start, field, list(t.texts()), t.hint())
}

// checkShape warns of a row that has the key's fields, but likely not where they seem to be.
func (t *table) checkShape() {
	if !t.started && t.names == nil {
		t.tally.count(t.record)
		t.checkDelimiter()
	}
	t.started = true
	if width := len(t.names); t.CSV && width > 0 && !t.doubted && t.isWiderThan(width) {
		t.warnOfShape(fmt.Sprintf("%s: line %d has more fields than the header's %d, so its key may be from the wrong one; "+
			"a field with %q in it needs quotes", t.text.name, t.start, width, string(t.delimiter())))
	}
}

// checkDelimiter warns if the first row's first field seems to be several. A
// delimiter that the user gave is taken at its word.
func (t *table) checkDelimiter() {
	other := t.tally.rival(t.delimiter())
	if other != nil && len(t.Fields) > 0 && t.Delimiter == 0 && len(t.fields) > 0 && bytes.ContainsRune(t.fields[0], other.delimiter) {
		t.warnOfShape(t.text.name + " " + other.advice(t.CSV))
	}
}

// warnOfShape warns once for each input, since one cause has many signs.
func (t *table) warnOfShape(warning string) {
	if !t.doubted {
		t.Warn(warning)
	}
	t.doubted = true
}

// explain puts an error of encoding/csv in terms of the input.
func (t *table) explain(err error) error {
	var broken *csv.ParseError
	if !errors.As(err, &broken) {
		return err
	}
	t.tally.count(t.record)
	hint := t.hint()
	if hint == "" {
		hint = "; if quotes are plain text in this file, use --delimiter without --csv"
	}
	return fmt.Errorf("%s: the record at line %d is broken: %w%s", t.text.name, t.start, broken.Err, hint)
}

// hint ends an error's message with the delimiter that the input seems to have, if it is another.
func (t *table) hint() string {
	if other := t.tally.rival(t.delimiter()); other != nil {
		return "; it " + other.advice(t.CSV)
	}
	return ""
}

// texts returns the row's fields without the space around them.
func (t *table) texts() (texts []string) {
	for _, field := range t.fields {
		texts = append(texts, string(keyOf(field)))
	}
	return texts
}

// nextFilled reads all of the next row that is not empty.
func (t *table) nextFilled() error {
	for {
		if err := t.next(math.MaxInt); err != nil || !t.isEmpty() {
			return err
		}
	}
}
