package lines

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// headerRows is how many rows, not counting empty ones, are searched for a header.
// A misspelled name must not cost a whole file, or swallow an endless stream.
const headerRows = 1000

const pastTitle = "; to find a header below a title, give --field names"

// choose finds the key's fields, and reads the header if there is one.
func (t *table) choose() error {
	named := slices.ContainsFunc(t.Fields, isName)
	switch {
	case named:
		if err := t.findHeader(); err != nil {
			return err
		}
	case t.Header:
		if err := t.nextFilled(); err != nil {
			return t.explain(err)
		}
		t.tally.count(t.record)
		t.names = t.texts()
	}
	if !t.exact() && slices.ContainsFunc(t.names, func(name string) bool { return strings.Contains(name, "\r") }) {
		return fmt.Errorf("%s: its lines end in carriage returns alone, so all of it would be the header", t.text.name)
	}
	for _, field := range t.Fields {
		place, err := t.placeOf(field)
		if err != nil {
			return err
		}
		t.chosen = append(t.chosen, place)
	}
	if t.chosen == nil { // The line is the one field.
		t.chosen = []int{0}
	}
	if t.Header && !named {
		if t.checkDelimiter(); len(t.names) > 1 && t.candidate().width == 1 {
			t.warnOfShape(fmt.Sprintf("%s: line %d is taken as the header, but seems to be a title%s", t.text.name, t.start, pastTitle))
		}
	}
	return t.passHeader()
}

func isName(field string) bool {
	_, isNumber := numberOf(field)
	return !isNumber
}

// findHeader reads up to the first row that has all the names. What is above it
// is a title, which need not even be CSV.
func (t *table) findHeader() error {
	const titleRows = 20 // A wider row further down is more likely a broken record.
	var first, best candidate
	var broken error
	for rank := range headerRows {
		err := t.nextFilled()
		if errors.Is(err, io.EOF) {
			break
		}
		if errors.As(err, new(*csv.ParseError)) {
			if explained := t.explain(err); best.width < 2 { // It could have been the header.
				broken = cmp.Or(broken, explained)
			}
			continue
		}
		if err != nil {
			return err
		}
		t.tally.count(t.record)
		switch row := t.candidate(); {
		case len(row.missing) == 0:
			t.names = row.names
			return nil
		case first.names == nil:
			first, best = row, row
		case rank < titleRows && cmp.Or(len(best.missing)-len(row.missing), row.width-best.width) > 0:
			best = row
		}
	}
	hint := t.hint()
	switch {
	case first.names == nil:
		return cmp.Or(broken, io.EOF)
	case hint != "": // Under the wrong delimiter, widths mean nothing.
		best = first
	case broken != nil:
		hint = "; " + broken.Error()
	}
	return fmt.Errorf("%s has no field named %s; line %d has %s%s", t.text.name, list(best.missing), best.line, list(best.names), hint)
}

// A candidate is a row that could be the header.
type candidate struct {
	line    int64
	names   []string
	width   int      // up to the last name that is not empty
	missing []string // the key's names that it lacks
}

func (t *table) candidate() candidate {
	row := candidate{line: t.start, names: t.texts()}
	for place, name := range row.names {
		if name != "" {
			row.width = place + 1
		}
	}
	for _, field := range t.Fields {
		if isName(field) && placesOf(row.names, field, strings.EqualFold) == nil {
			row.missing = append(row.missing, field)
		}
	}
	return row
}

func placesOf(names []string, field string, equal func(a, b string) bool) (places []int) {
	for place, name := range names {
		if equal(name, strings.TrimSpace(field)) {
			places = append(places, place)
		}
	}
	return places
}

func (t *table) placeOf(field string) (int, error) {
	if number, isNumber := numberOf(field); isNumber {
		if t.names != nil && number > len(t.names) {
			return 0, fmt.Errorf("%s has no field %d; its header, line %d, has %s%s",
				t.text.name, number, t.start, list(t.names), cmp.Or(t.hint(), pastTitle))
		}
		return number - 1, nil
	}
	places := placesOf(t.names, field, func(a, b string) bool { return a == b })
	if places == nil {
		places = placesOf(t.names, field, strings.EqualFold)
	}
	if len(places) > 1 {
		return 0, fmt.Errorf("%s: fields %d and %d of line %d are both named %q; give --field the number, with --header",
			t.text.name, places[0]+1, places[1]+1, t.start, field)
	}
	return places[0], nil
}

// passHeader gives the first input's header to whoever prints records below it.
func (t *table) passHeader() error {
	switch {
	case t.names == nil || t.UseHeader == nil:
	case t.firstHeader == nil:
		t.firstHeader = t.names
		return t.UseHeader(t.record)
	case !slices.EqualFunc(t.names, t.firstHeader, strings.EqualFold):
		t.Warn(t.text.name + " has another header than the one that was printed, and its records are printed as they are")
	}
	return nil
}

// list quotes texts for a message, and cuts short what would flood it.
func list(texts []string) string {
	const mostTexts, mostRunes = 200, 80
	var quoted []string
	for _, text := range texts[:min(len(texts), mostTexts)] {
		quoted = append(quoted, fmt.Sprintf("%.*q", mostRunes, text))
	}
	if len(texts) > mostTexts {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(texts)-mostTexts))
	}
	return strings.Join(quoted, ", ")
}
