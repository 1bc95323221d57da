package input

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":           "1\n2\n",
		"no last newline": "1\n2",
		"CRLF and a mark": "\ufeff1\r\n2\r\n",
		"blanks":          "\n  1\t\n \n2 \n\n",
		"UTF-16":          "\xff\xfe1\x00\r\x00\n\x002\x00",
	} {
		path := write(t, text)
		if keys, err := Keys(path); err != nil || !slices.Equal(keys, []string{"1", "2"}) {
			t.Errorf("%s: Keys gave %q, %v", name, keys, err)
		}
		if numbers, err := Parse(path, strconv.Atoi); err != nil || !slices.Equal(numbers, []int{1, 2}) {
			t.Errorf("%s: Parse gave %v, %v", name, numbers, err)
		}
	}
}

func TestAnyTextIsAKey(t *testing.T) {
	want := []string{"#tag", "caf\xe9", strings.Repeat("long", 1<<15)}
	if keys, err := Keys(write(t, strings.Join(want, "\n"))); err != nil || !slices.Equal(keys, want) {
		t.Errorf("got %.20q, %v", keys, err)
	}
}

func TestErrorsSayWhere(t *testing.T) {
	path := write(t, "# comment\n\n1\nx\n")
	if _, err := Parse(path, strconv.Atoi); err == nil || !strings.HasPrefix(err.Error(), path+":4: ") {
		t.Errorf("got %v, want an error at line 4", err)
	}
	dir := t.TempDir()
	t.Chdir(dir)
	if _, err := Keys("missing.txt"); err == nil || !strings.Contains(err.Error(), filepath.Join(dir, "missing.txt")) {
		t.Errorf("got %v, want the absolute path", err)
	}
}
