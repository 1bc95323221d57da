package compressed

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A format is a kind of compressed file or archive.
type format struct {
	name   string
	magics []string // It has one of these at offset.
	offset int
	tool   string // a command that writes its content to standard output

	// Only the formats that are read have these.
	suffix string
	open   func(*bufio.Reader) (io.Reader, error)
}

// longestMagic is that of bzip2, whose first four bytes could begin a text.
const longestMagic = 10

var formats = []format{
	{name: "gzip", magics: []string{"\x1f\x8b\x08"}, tool: "zcat", suffix: ".gz", open: openGzip},
	{name: "xz", magics: []string{"\xfd7zXZ\x00"}, tool: "xzcat", suffix: ".xz", open: openXZ},
	{
		name: "zstd", tool: "zstdcat", suffix: ".zst", open: openZstd,
		magics: append(withEach("PQRSTUVWXYZ[\\]^_", "%c*M\x18"), "\x28\xb5\x2f\xfd"), // pzstd begins with a skippable frame.
	},
	{
		name: "bzip2", tool: "bzcat", suffix: ".bz2", open: openBzip2,
		magics: append(withEach("123456789", "BZh%c1AY&SY"), withEach("123456789", "BZh%c\x17rE8P\x90")...),
	},
	{name: "lz4", magics: []string{"\x04\x22\x4d\x18", "\x02\x21\x4c\x18"}, tool: "lz4cat"},
	{name: "compress", magics: []string{"\x1f\x9d"}, tool: "zcat"},
	{name: "lzip", magics: []string{"LZIP\x01"}, tool: "lzip -dc"},
	{name: "lzma", magics: []string{"\x5d\x00\x00\x80\x00"}, tool: "lzcat"},
	{name: "lzop", magics: []string{"\x89LZO\x00"}, tool: "lzop -dc"},
	{name: "Snappy", magics: []string{"\xff\x06\x00\x00sNaPpY", "\xff\x06\x00\x00S2sTwO"}, tool: "s2d -"},
	{name: "zip", magics: []string{"PK\x03\x04", "PK\x05\x06", "PK\x07\x08"}, tool: "unzip -p, or save a spreadsheet as CSV"},
	{name: "7z", magics: []string{"7z\xbc\xaf\x27\x1c"}, tool: "7z x -so"},
	{name: "rar", magics: []string{"Rar!\x1a\x07"}, tool: "unrar p"},
	{name: "tar", magics: []string{"ustar\x00", "ustar  \x00"}, offset: 257, tool: "tar -xOf"},
}

func withEach(characters, pattern string) (magics []string) {
	for _, c := range characters {
		magics = append(magics, fmt.Sprintf(pattern, c))
	}
	return magics
}

func (f *format) begins(data []byte) bool {
	data = data[min(f.offset, len(data)):]
	return slices.ContainsFunc(f.magics, func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) })
}

// endsInMagic reports whether data, a whole file, is the start of a magic number.
func (f *format) endsInMagic(data []byte) bool {
	return len(data) > 0 && slices.ContainsFunc(f.magics, func(magic string) bool {
		return len(data) < len(magic) && strings.HasPrefix(magic, string(data))
	})
}

// Suffix returns the ending, in lower case, by which a file of this name is
// decompressed, or "".
func Suffix(name string) string {
	if f := formatNamed(name); f != nil {
		return f.suffix
	}
	return ""
}

func formatNamed(name string) *format {
	for i, f := range formats {
		if f.suffix != "" && strings.HasSuffix(strings.ToLower(name), f.suffix) {
			return &formats[i]
		}
	}
	return nil
}

// Check returns an error with the way out if start, the first bytes of the file
// of this name, begin compressed data or an archive.
func Check(start []byte, name string) error {
	for _, f := range formats {
		switch {
		case !f.begins(start):
		case f.suffix != "":
			return fmt.Errorf("%s is compressed: name it *%s, or pipe it through %s", name, f.suffix, f.tool)
		default:
			return fmt.Errorf("%s is compressed or an archive (%s): unpack it with %s", name, f.name, f.tool)
		}
	}
	return nil
}
