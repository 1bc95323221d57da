package main

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/bloom/bloom"
)

const (
	exportHeader = "id,Name,Email\n"
	exportAnn    = "1,Ann Lee,ann@example.com\n"
	exportBob    = "2,\"Roe, Bob\",bob@example.com\n"
	exportZoe    = "3,\"Zoë \"\"Z\"\"\nDoe\", zoë@example.com \n"
	export       = exportHeader + exportAnn + exportBob + exportZoe + "4,Nobody,\n"
	quotedExport = `"id","Name","Email"
"1","Ann Lee","ann@example.com"
"2","Roe, Bob","bob@example.com"
"3","Zoë ""Z""
Doe","zoë@example.com"
"","",""
`
	emails = "ann@example.com\nbob@example.com\nzoë@example.com\n"
)

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestExportsAsPeopleSaveThem(t *testing.T) {
	files := map[string]string{
		"clean": export, "crlf": withCRLF(export), "quoted": quotedExport, "mark": "\ufeff" + quotedExport,
		"utf16le": utf16(unicode.LittleEndian, withCRLF(quotedExport)), "utf16be": utf16(unicode.BigEndian, export),
		"empty-rows": export + ",,\n\n \r\n,\n", "unended": exportHeader + exportAnn + exportBob + strings.TrimSpace(exportZoe),
		"title":  "Customers,,\n\"Q1\" and 5\" disks\nBy id,\n,,\n\n" + export,
		"spaces": strings.ReplaceAll(quotedExport, `","`, `", "`), "export.gz": zipped(export),
	}
	inDirectory(t, files)
	want, pairs := output(t, "build -o -", emails), output(t, "build -o - --csv --field name,id --capacity 9", exportHeader+exportAnn+exportBob+exportZoe)
	for name := range files {
		wantOutput(t, "build -o - --csv --field eMAIL "+name, "", want)
		wantOutput(t, "query -c --keys - --csv --field email "+name, emails, "3\n")
	}
	wantOutput(t, "build -o - --csv --field 2 --field ID --capacity 9 utf16le", "", pairs)
	wantOutput(t, "build -o - --csv --header --field 3 empty-rows", "", want)
	wantOutput(t, "build -o - --csv --delimiter ; --field email", "sep=;\n"+strings.ReplaceAll(export, ",", ";"), want)
	wantOutput(t, `build -o - --csv --delimiter \t --field email`, strings.ReplaceAll(export, ",", "\t"), want)
}

func TestRecordsArePrintedAsTheyCame(t *testing.T) {
	inDirectory(t, map[string]string{
		"list": "ann@example.com\nzoë@example.com\n", "export": "Title\n" + export, "windows": utf16(unicode.LittleEndian, withCRLF(export)),
		"turned": "email,id\nann@example.com,9\n",
	})
	const query = "query --rate 1e-6 --keys list --csv --field email "
	wantOutput(t, query+"export export", "", exportHeader+exportAnn+exportZoe+exportAnn+exportZoe)
	wantOutput(t, query+"windows", "", withCRLF(exportHeader+exportAnn+exportZoe))
	wantOutput(t, query+"-v export", "", exportHeader+exportBob)
	wantOutput(t, "dedup --capacity 99 --csv --field email export windows", "", exportHeader+exportAnn+exportBob+exportZoe)
	wantOutput(t, "dedup --capacity 99 --header", "\na b\na b\na c\na b\n", "a b\na b\na c\n")
	if r := run(t, query, exportHeader+exportBob); r != (result{exportHeader, "", 1}) {
		t.Errorf("with no record selected: %+v", r)
	}
	r := run(t, query+"export turned", "")
	if wantMessage(t, r, 0, "turned has another header"); !strings.HasSuffix(r.stdout, exportZoe+"ann@example.com,9\n") {
		t.Errorf("got %q", r.stdout)
	}
}

func TestOneFieldIsTheKeyOfALine(t *testing.T) {
	inDirectory(t, nil)
	for _, c := range []struct{ flags, table, lines string }{
		{"--field 2", " x\ta  y\r\n\nx\u00a0b\n", "a\nb\n"},
		{"--field key", "Report\nid KEY\n1 a\n", "a\n"},
		{"--delimiter : --field 1", "a b :1:2\r\n:3\n\ufeff\"c:4\n", "a b\n\"c\n"},
		{`--delimiter \t --field 2`, "\ta\n\t\tz\n", "a\n"},
		{"--delimiter § --field 2", "x§a\n", "a\n"},
		{"--csv --field Key", "key,Key\nx,a\n", "a\n"},
		{`--csv --field "a,b"`, "\"A,B\",c\nx,y\n", "x\n"},
		{"--raw --delimiter , --field 2", "x, a\r\nx,\n", " a\r\n\n"},
		{"--raw --csv --field 2", "x, a\r\nx,\"b \"\r\n", " a\nb \n"},
	} {
		wantOutput(t, "build -o - "+c.flags, c.table, output(t, "build --raw -o -", c.lines))
	}
	wantOutput(t, "dedup --capacity 9 -z --delimiter / --field 2", "a/x\n\x00b/x\x00c/x\n\x00", "a/x\n\x00b/x\x00")
}

func TestSeveralFieldsAreCombined(t *testing.T) {
	inDirectory(t, nil)
	const table = "ab,c\na,bc\nab,c,other\n,c\nc,\n,,other\n"
	wantOutput(t, "dedup --capacity 99 --rate 1e-6 --csv --field 1,2", table, "ab,c\na,bc\n,c\nc,\n")

	want, hashes := must(bloom.New(5, 0.01, bloom.WithSeed(7))), make([]uint64, 5)
	bloom.Strings([]string{"c", "bc", "c", "c", ""}).Hash(hashes, 7)
	bloom.Strings([]string{"ab", "a", "ab", "", "c"}).Combine(hashes)
	want.AddBatch(bloom.Hashes(hashes))
	wantOutput(t, "build --seed 7 --csv --field 2,1 -o -", table, string(must(want.MarshalBinary())))

	many := strings.ReplaceAll(numbered(0, 3000), "-", ",")
	output(t, "build --capacity 9k --rate 1e-6 --seed 7 --csv --field 2,1 -o f", table)
	output(t, "add f --csv --field 2,1", many)
	wantOutput(t, "query f --csv --field 2,1", many+"a,b\nab,c\n", many+"ab,c\n")
}

func TestTablesThatCannotBeRead(t *testing.T) {
	inDirectory(t, map[string]string{"list": "a\n"})
	semicolons := func(text string) string { return strings.ReplaceAll(text, ",", ";") }
	const bySemicolons = "seems to be split by semicolons: if so, use --delimiter ';'"
	for _, c := range []struct{ flags, input, cause string }{
		{"--csv --field mail", "Title,,\n" + export, `no field named "mail"; line 2 has "id", "Name", "Email"`},
		{"--csv --field mail", "5\" disks\n" + export, `line 2 has "id", "Name", "Email"; standard input: the record at line 1 is broken`},
		{"--csv --field a,mail", ",a,b\n0,1,2\n", `no field named "mail"; line 1 has "", "a", "b"`},
		{"--csv --field late", numbered(0, 1000) + "late\n", `no field named "late"`},
		{"--csv --header --field 4", export, `no field 4; its header, line 1, has "id", "Name", "Email"`},
		{"--csv --field a", "a,b,a\n", `fields 1 and 3 of line 1 are both named "a"`},
		{"--csv --field email", semicolons(export), `line 1 has "id;Name;Email"; it ` + bySemicolons},
		{"--csv --field email", "Title\n" + semicolons(quotedExport), bySemicolons},
		{"--csv --field email", semicolons(quotedExport), bySemicolons},
		{"--csv --field price", "cost;price\n1,5;2,5\n3,5;4,5\n", bySemicolons},
		{"--csv --field 1", semicolons(quotedExport), bySemicolons},
		{"--csv --field 3", "1;2,5;x\n", bySemicolons},
		{"--csv --field email", strings.ReplaceAll(quotedExport, ",", "\t"), `split by tabs: if so, use --delimiter '\t'`},
		{"--field email", export, "split by commas: if so, use --csv"},
		{"--csv --field email", export + "5,Short\n", `standard input: line 7 has no field 3 ("Email"), only "5", "Short"`},
		{"--field 2", "a b\n\nc\n", `line 3 has no field 2, only "c"`},
		{"--csv --field email", export + "5,\"Open,x\n6,y,z\n", "standard input: the record at line 7 is broken"},
		{"--csv --field email", export + "5,5\" disk,x\n", `line 7 is broken: bare "`},
		{"--csv", "", "need --field"},
		{"--field 0", "", "numbers from 1"},
		{"--field 1,", "", "numbers from 1"},
		{"--field=", "", "--field is empty"},
		{"--field 1 --delimiter ab", "", "one character"},
		{`--field 1 --csv --delimiter "`, "", "a quote cannot be"},
		{"--field 1 --csv -z", "", "does not go with -z"},
	} {
		wantMessage(t, run(t, "build -o f "+c.flags, c.input), 2, c.cause)
	}
	wantMessage(t, run(t, "query --keys list --field 1,2", ""), 2, "choose one field, or make a FILTER")
	if r := run(t, "build -o f --csv --field id", "id,b\r1,2\r"); r.code != 2 || !strings.Contains(r.stderr, "carriage returns alone") {
		t.Errorf("with lines that end in CR: %+v", r)
	}
	wantMessage(t, run(t, "info f", ""), 2, "f: ") // None of those has written it.
}

func TestTablesThatAreLikelyMisread(t *testing.T) {
	inDirectory(t, nil)
	for _, c := range []struct{ flags, input, warning string }{
		{"--csv --field 1", "a;1,5\nb;2,5\n", "split by semicolons"},
		{"--csv --field 1 --header", "a\tb\n1,5\t2\n", "split by tabs"},
		{"--field 1", export, "split by commas"},
		{"--csv --field email", exportHeader + "2,Roe, Bob,bob@example.com\n3,a,b,c\n", "line 2 has more fields than the header's 3"},
		{"--csv --field id", exportHeader + "1,a,b,,\n\"2\",a,b, \n\"3\",a,b,,c\n", "line 4 has more fields"},
		{"--csv --field 3 --header", "Title,,\n" + export, "seems to be a title"},
		{"--csv --field 1", "a,b\nc,d\re,f\n", "line 2 has carriage returns"},
		{"--csv --field email", "", "no keys"},
	} {
		wantMessage(t, run(t, "build -o f "+c.flags, c.input), 0, c.warning)
	}
	output(t, "build -o f --csv --field 1 --delimiter ,", "a;b\n")
	output(t, "build -o f --csv --field agent", "agent\na;b\n")
	output(t, "build -o f --csv --field 1", "1,a; b; c\n")
}

func TestRecordsComeOutAsTheyComeIn(t *testing.T) {
	c := command(t, "dedup --capacity 99 --csv --field key")
	in, out := must(c.StdinPipe()), bufio.NewReader(must(c.StdoutPipe()))
	check(c.Start())
	for _, step := range [][2]string{{"key\n", "key\n"}, {"\"a\"\n\"b\n", "\"a\"\n"}, {"c\"\n", "\"b\nc\"\n"}} {
		must(io.WriteString(in, step[0]))
		got := make([]byte, len(step[1]))
		if _, err := io.ReadFull(out, got); string(got) != step[1] {
			t.Fatalf("got %q, want %q: %v", got, step[1], err)
		}
	}
	check(in.Close())
	check(c.Wait())
}
