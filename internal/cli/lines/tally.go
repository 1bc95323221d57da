package lines

import (
	"bytes"
	"cmp"
	"fmt"
)

// A usual delimiter is one that exports have.
type usual struct {
	delimiter rune
	name      string
	flag      string
}

// On a tie the first wins, since a file of semicolons has decimal commas too.
var usuals = [...]usual{
	{' ', "", ""}, // It counts only when fields are split at white space.
	{';', "semicolons", "--delimiter ';'"},
	{'\t', "tabs", `--delimiter '\t'`},
	{',', "commas", "--delimiter ,"},
	{'|', "bars", "--delimiter '|'"},
}

func (u *usual) advice(csv bool) string {
	flags := u.flag
	if !csv {
		flags = "--csv " + flags
	}
	return fmt.Sprintf("seems to be split by %s: if so, use %s", u.name, flags)
}

// A tally counts the usual delimiters outside quotes. It serves only for messages:
// no delimiter is ever guessed.
type tally [len(usuals)]struct{ rows, all int }

func (t *tally) count(record []byte) {
	for i, u := range usuals {
		found, inQuotes := 0, false
		for part := range bytes.SplitSeq(record, []byte(`"`)) {
			if !inQuotes {
				found += bytes.Count(part, []byte(string(u.delimiter)))
			}
			inQuotes = !inQuotes
		}
		t[i].rows += min(found, 1)
		t[i].all += found
	}
}

// rival returns the usual delimiter that fits the rows best, unless that is the
// one in use: the one in the most rows, and then the most frequent.
func (t *tally) rival(inUse rune) *usual {
	inUse = cmp.Or(inUse, ' ')
	best := -1
	for i, u := range usuals {
		if t[i].all == 0 || u.delimiter == ' ' && inUse != ' ' {
			continue
		}
		if best < 0 || cmp.Or(t[i].rows-t[best].rows, t[i].all-t[best].all) > 0 {
			best = i
		}
	}
	if best < 0 || usuals[best].delimiter == inUse {
		return nil
	}
	return &usuals[best]
}
