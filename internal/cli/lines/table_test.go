package lines

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/bloom/bloom"
)

// FuzzCSV compares keys and records with those of encoding/csv on the whole input.
func FuzzCSV(f *testing.F) {
	for _, input := range []string{
		"a,b\n\"c\r\n\n\"\"d\",\" e \",f\r\n,\n\n ,x\n,,y\ng,h", "a,b\nc\n", "a,b\n\",\"\n", "a,\"b\nc,d\n", "a,b\"\n", "a,\"b\"\r", "\"\"\n a, \"b\"\n",
		strings.Repeat("plain,row\n\"two\nlines\",x\n", BatchKeys/2+1),
	} {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if strings.ContainsFunc(input, func(r rune) bool { return r > '~' || r < '\t' }) {
			return // It could be a byte-order mark or a magic number.
		}
		want, broken := wholeCSV(input)
		for _, through := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
			got, err := scan(Syntax{CSV: true, Fields: []string{"2", "1"}}, through(strings.NewReader(input)))
			if (err != nil) != broken || !slices.Equal(got.hashes, want.hashes) || !slices.Equal(got.records, want.records) {
				t.Fatalf("%q: got %q and %v, want %q, broken: %v", input, got.records, err, want.records, broken)
			}
		}
	})
}

func wholeCSV(input string) (want scanned, broken bool) {
	input = strings.TrimSuffix(input, "\n") + "\n"
	r, lines := csv.NewReader(strings.NewReader(input)), strings.SplitAfter(input, "\n")
	r.FieldsPerRecord, r.TrimLeadingSpace = -1, true
	for {
		fields, err := r.Read()
		if err != nil {
			return want, !errors.Is(err, io.EOF)
		}
		if strings.TrimSpace(strings.Join(fields[:min(len(fields), 2)], "")) == "" {
			continue
		}
		if len(fields) < 2 {
			return want, true
		}
		hash := []uint64{bloom.Hash([]byte(strings.TrimSpace(fields[1])), seed)}
		bloom.Strings([]string{strings.TrimSpace(fields[0])}).Combine(hash)
		line, _ := r.FieldPos(0)
		want.hashes = append(want.hashes, hash[0])
		want.records = append(want.records, input[len(strings.Join(lines[:line-1], "")):r.InputOffset()])
	}
}

func TestRecordPastTheLimit(t *testing.T) {
	input := "a\n\"" + strings.Repeat(strings.Repeat("x", 4095)+"\n", MaxBytes/4096) + "\"\n"
	_, err := scan(Syntax{CSV: true, Fields: []string{"1"}}, strings.NewReader(input))
	if err == nil || !strings.Contains(err.Error(), "input: the record at line 2 is longer than the limit of 16 MiB") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCSV(b *testing.B) {
	const plain, quoted = "1234567,Customer 1234567,user1234567@site123.example.com,City 123,123.50\n",
		"1234567,\"Customer, 1234567\",user1234567@site123.example.com,City 123,123.50\n"
	input := "id,name,email,city,amount\n" + strings.Repeat(strings.Repeat(plain, 9)+quoted, 10_000)
	s := Scanner{Syntax: Syntax{CSV: true, Fields: []string{"email"}}}
	b.SetBytes(int64(len(input)))
	for b.Loop() {
		if err := s.Scan(strings.NewReader(input), "input", func(*Batch) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
