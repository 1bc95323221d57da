package lines

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Syntax is how input is cut into keys. In the zero Syntax, a key is a line
// without the white space around it.
type Syntax struct {
	Raw  bool // A key is exact bytes.
	Null bool // Lines end in NUL, and a key is exact bytes.

	Fields    []string // the numbers from 1, or the header's names, of the fields that make the key
	CSV       bool     // Fields may be quoted.
	Delimiter rune     // 0 for a comma in CSV, and otherwise for white space
	Header    bool     // The first row is a header, even if no field is named.
}

// WholeLines returns s without its columns and header.
func (s Syntax) WholeLines() Syntax { return Syntax{Raw: s.Raw, Null: s.Null} }

// Check returns why s is no Syntax for a Scanner, in terms of the command's flags.
func (s Syntax) Check() error {
	switch {
	case len(s.Fields) == 0 && (s.CSV || s.Delimiter != 0):
		return errors.New("--csv and --delimiter need --field, the number or name of the field that is the key")
	case s.CSV && s.Null:
		return errors.New("CSV records end in line feeds, so --csv does not go with -z")
	case s.CSV && s.Delimiter == '"':
		return errors.New("a quote cannot be the --delimiter of --csv")
	case !s.Null && (s.Delimiter == '\n' || s.Delimiter == '\r'):
		return errors.New("a line's ending cannot be the --delimiter")
	}
	for _, field := range s.Fields {
		if number, isNumber := numberOf(field); isNumber && number < 1 || strings.TrimSpace(field) == "" {
			return fmt.Errorf("--field takes numbers from 1 or a header's names, not %q", field)
		}
	}
	return nil
}

// ParseDelimiter reads one character, or \t for a tab.
func ParseDelimiter(text string) (rune, error) {
	if text == `\t` {
		return '\t', nil
	}
	r, size := utf8.DecodeRuneInString(text)
	if size != len(text) || r == utf8.RuneError || r == 0 {
		return 0, errors.New(`write one character, such as ';', or '\t' for a tab`)
	}
	return r, nil
}

func numberOf(field string) (number int, isNumber bool) {
	number, err := strconv.Atoi(strings.TrimSpace(field))
	return number, err == nil
}

func (s *Syntax) exact() bool { return s.Raw || s.Null }

func (s *Syntax) ending() byte {
	if s.Null {
		return 0
	}
	return '\n'
}

// delimiter returns 0 for white space.
func (s *Syntax) delimiter() rune {
	if s.CSV && s.Delimiter == 0 {
		return ','
	}
	return s.Delimiter
}
