package main

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/bloom/bloom/examples/internal/input"
)

// Package csv skips empty lines, but takes a line of spaces for a short record.
var blankLine = regexp.MustCompile(`(?m)^[ \t\r]+$`)

// readCSV returns the named columns of a file with a header, as strings without
// the spaces around them. An empty field is null.
func readCSV(path string, names []string) (columns, error) {
	text, err := input.Text(path)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(blankLine.ReplaceAllString(text, "")))
	reader.TrimLeadingSpace = true
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s: no header", path)
	}

	builder := array.NewStringBuilder(memory.DefaultAllocator)
	defer builder.Release()
	var c columns
	for _, name := range names {
		field := slices.IndexFunc(records[0], func(s string) bool { return strings.TrimSpace(s) == strings.TrimSpace(name) })
		if field < 0 {
			return nil, fmt.Errorf("%s: no column %q in the header %q", path, name, records[0])
		}
		for _, record := range records[1:] {
			if value := strings.TrimSpace(record[field]); value != "" {
				builder.Append(value)
			} else {
				builder.AppendNull()
			}
		}
		c = append(c, builder.NewArray())
	}
	return c, nil
}
