package bloom

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/zeebo/xxh3"

	"github.com/bloom/bloom/internal/kerneltest"
)

// The golden file is never rewritten: every release must open it.
const goldenPath = "testdata/v1.bloom"

func goldenFilter() *Filter {
	f := must(Plan{Capacity: 100, Rate: 1e-4, Bytes: 320, Rounds: 2}.New(WithSeed(0x0123456789abcdef)))
	f.AddBatch(Ints(sequence(0, 100)))
	return f
}

func TestGoldenFile(t *testing.T) {
	golden := must(os.ReadFile(goldenPath))
	fields := "89424c4f4f4d0d0a" + "0100" + "0100" + "02000000" + "0500000000000000" + "efcdab8967452301" + "6400000000000000" + "2d431cebe2361a3f"
	if hex.EncodeToString(golden[:48]) != fields || !bytes.Equal(golden, resealed(golden)) {
		t.Errorf("the header %x is not as docs/format.md says", golden[:64])
	}
	kerneltest.Each(t, func(t *testing.T) {
		if err := sameElements(must(goldenFilter().MarshalBinary()), golden); err != nil {
			t.Error(err)
		}
		if f := must(Load(goldenPath)); !f.Equal(goldenFilter()) || f.Plan() != goldenFilter().Plan() {
			t.Errorf("it opens as %+v, or with other bits", f.Plan())
		}
	})
}

// resealed returns stored with both checksums made right.
func resealed(stored []byte) []byte {
	stored = slices.Clone(stored)
	binary.LittleEndian.PutUint64(stored[48:], xxh3.Hash(stored[64:]))
	binary.LittleEndian.PutUint64(stored[56:], xxh3.Hash(stored[:56]))
	return stored
}

// stream hides every method but Read.
func stream(data []byte) io.Reader { return struct{ io.Reader }{bytes.NewReader(data)} }

// refusals returns what each reader of memory says of data, which is no filter.
func refusals(t *testing.T, data []byte) []error {
	f := goldenFilter()
	view, viewErr := NewView(data)
	if viewErr == nil {
		viewErr = view.Verify()
	}
	errs := []error{f.UnmarshalBinary(data), errorOf(f.ReadFrom(stream(data))), errorOf(f.ReadFrom(bytes.NewReader(data))), viewErr}
	if !f.Equal(goldenFilter()) {
		t.Fatal("a failed decode changed its receiver")
	}
	return errs
}

func fileRefusals(t *testing.T, data []byte) []error {
	path := filepath.Join(t.TempDir(), "filter")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	errs := []error{errorOf(Load(path)), errorOf(Open(path))}
	for _, err := range errs {
		wantWords(t, err, []string{path})
	}
	return errs
}

func TestEveryFlipAndTruncationIsRefused(t *testing.T) {
	stored := must(goldenFilter().MarshalBinary())
	for i := range 8*len(stored) + len(stored) - 1 {
		data := slices.Clone(stored)
		if i < 8*len(stored) {
			data[i/8] ^= 1 << (i % 8)
		} else {
			data = data[:1+i-8*len(stored)]
		}
		errs := refusals(t, data)
		if i%31 == 0 {
			errs = append(errs, fileRefusals(t, data)...)
		}
		for _, err := range errs {
			wantError(t, err, ErrDamaged)
		}
	}
	longer := slices.Concat(stored, []byte{0})
	for _, err := range append(fileRefusals(t, longer), new(Filter).UnmarshalBinary(longer), errorOf(NewView(longer))) {
		wantError(t, err, ErrDamaged, "more data follows")
	}
}

func TestWhatIsNotThisFormat(t *testing.T) {
	with := func(at int, value ...byte) []byte {
		stored := must(goldenFilter().MarshalBinary())
		copy(stored[at:], value)
		return resealed(stored)
	}
	for _, c := range []struct {
		data  []byte
		kind  error
		cause string
	}{
		{nil, ErrNotFilter, "empty"},
		{[]byte("apple\n"), ErrNotFilter, "apple"},
		{make([]byte, 1000), ErrNotFilter, "begins with"},
		{with(atVersion, 2), ErrVersion, "version 2"},
		{with(atKind, 7), ErrVersion, "kind 7"},
		{with(atRounds, 0), ErrDamaged, "0 rounds"},
		{with(atRounds, 9), ErrDamaged, "9 rounds"},
		{with(atBlocks, 0), ErrDamaged, "0 blocks"},
		{with(atBlocks+7, 4), ErrDamaged, "blocks"}, // Times 64, this wraps to the true size.
		{with(atCapacity+7, 0x80), ErrDamaged, "capacity -"},
		{with(atRate+6, 0xff, 0x7f), ErrDamaged, "NaN"},
	} {
		for _, err := range append(refusals(t, c.data), fileRefusals(t, c.data)...) {
			wantError(t, err, c.kind, c.cause)
		}
	}
	text := must(goldenFilter().MarshalText())
	wantError(t, new(Filter).UnmarshalText([]byte("apple pie")), ErrNotFilter)
	wantError(t, new(Filter).UnmarshalText(text[:len(text)-1]), ErrDamaged)
}

func TestReadFromTakesOneFilter(t *testing.T) {
	filters := []*Filter{goldenFilter(), filled(effort(1_000_000, 100), 0.001), filled(0, 0.5)}
	var all bytes.Buffer
	for _, f := range filters {
		if n, err := f.WriteTo(&all); err != nil || n != 64+f.SizeBytes() {
			t.Fatalf("wrote %d bytes: %v", n, err)
		}
	}
	for _, r := range []io.Reader{bytes.NewReader(all.Bytes()), iotest.HalfReader(stream(all.Bytes()))} {
		var got Filter
		for _, f := range filters {
			if n, err := got.ReadFrom(r); err != nil || n != 64+f.SizeBytes() || !got.Equal(f) || got.Plan() != f.Plan() {
				t.Fatalf("read %d bytes as %+v: %v", n, got.Plan(), err)
			}
		}
		if _, err := got.ReadFrom(r); !errors.Is(err, io.EOF) {
			t.Errorf("at the end, got %v", err)
		}
	}
	wantError(t, errorOf(new(Filter).ReadFrom(iotest.ErrReader(io.ErrUnexpectedEOF))), ErrDamaged, "cut short")
	broken := errors.New("broken")
	for _, good := range []int{0, 10, 100} {
		wantError(t, errorOf(new(Filter).ReadFrom(io.MultiReader(stream(all.Bytes()[:good]), iotest.ErrReader(broken)))), broken)
	}
}

func TestGobAndJSON(t *testing.T) {
	type record struct {
		Value   Filter
		Pointer *Filter
	}
	want := record{*goldenFilter(), filled(10, 0.1)}
	var buffer bytes.Buffer
	var fromGob, fromJSON record
	if err := errors.Join(gob.NewEncoder(&buffer).Encode(want), gob.NewDecoder(&buffer).Decode(&fromGob),
		json.Unmarshal(must(json.Marshal(want)), &fromJSON)); err != nil {
		t.Fatal(err)
	}
	for _, got := range []record{fromGob, fromJSON} {
		if !got.Value.Equal(&want.Value) || !got.Pointer.Equal(want.Pointer) {
			t.Error("a filter changed on the way")
		}
	}
	if got := must(want.Value.AppendBinary([]byte("before"))); string(got) != "before"+string(must(want.Value.MarshalBinary())) {
		t.Error("AppendBinary does not append")
	}
}

func TestHeaderAloneAllocatesLittle(t *testing.T) {
	h := header{plan: Plan{Rate: 0.01, Bytes: 16 << 30, Rounds: 1}}
	data := append(h.encode(), make([]byte, 100_000)...)
	for _, r := range []io.Reader{stream(data), bytes.NewReader(data)} {
		var err error
		if size := allocated(func() { _, err = new(Filter).ReadFrom(r) }); size >= 2<<20 {
			t.Errorf("%T: allocated %d bytes", r, size)
		}
		wantError(t, err, ErrDamaged, "ends after 100064")
	}
	// Where the length is known, not even most of a filter is reason to allocate.
	h.plan.Bytes = 8 << 20
	data = append(h.encode(), make([]byte, 7<<20)...)
	if size := allocated(func() { wantError(t, new(Filter).UnmarshalBinary(data), ErrDamaged, "ends after") }); size >= 1<<20 {
		t.Errorf("allocated %d bytes", size)
	}
}

func TestLoadingTakesLittleMoreThanTheFilter(t *testing.T) {
	const size = 1 << 30
	needMemory(t, 2*size)
	stored := must(holding(sequence(0, 1000), size/64, 1).MarshalBinary())
	for limit, r := range map[float64]io.Reader{1.3: stream(stored), 1.01: bytes.NewReader(stored)} {
		var f Filter
		if got := float64(allocated(func() { must(f.ReadFrom(r)) })) / size; got > limit || hitsOf(&f, sequence(0, 2000)) != 1000 {
			t.Errorf("%T: allocated %.2f times the filter, or lost keys", r, got)
		}
	}
}

func TestViewAtAnyAlignment(t *testing.T) {
	f, keys := filled(1000, 1e-4, WithSeed(3)), sequence(900, 200)
	stored := must(f.MarshalBinary())
	kerneltest.Each(t, func(t *testing.T) {
		for shift := range 65 {
			v := must(NewView(append(make([]byte, shift), stored...)[shift:]))
			checkSameAnswers(t, v, f, keys)
			if err := v.Verify(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func checkSameAnswers(t *testing.T, got readable, want *Filter, keys []uint64) {
	t.Helper()
	b, answers := sample{keys: Ints(keys)}, make([]bool, len(keys))
	for i, key := range keys {
		b.raw = append(b.raw, binary.LittleEndian.AppendUint64(nil, key))
		b.hashes = append(b.hashes, Hash(b.raw[i], want.Seed()))
		answers[i] = want.MayContainUint64(key)
	}
	for _, c := range []call{callBools, callBitmap, callSelect, callQueryEach} {
		if err := checkCall(got, c, b, answers, nil); err != nil {
			t.Fatalf("%T.%v: %v", got, c, err)
		}
	}
	gotKeys, _ := got.EstimatedKeys()
	wantKeys, _ := want.EstimatedKeys()
	if got.Plan() != want.Plan() || got.Seed() != want.Seed() || got.SizeBytes() != want.SizeBytes() ||
		got.EstimatedRate() != want.EstimatedRate() || gotKeys != wantKeys {
		t.Fatalf("%T describes itself differently", got)
	}
}

// FuzzDecode can repair the checksums, which would otherwise hide the fields.
func FuzzDecode(f *testing.F) {
	f.Add(must(goldenFilter().MarshalBinary()), false)
	f.Add(must(filled(0, 0.5).MarshalBinary()), true)
	f.Add((&header{plan: Plan{Rate: 0.5, Bytes: 64 * math.MaxUint32, Rounds: 8}}).encode(), true)
	f.Fuzz(func(t *testing.T, data []byte, reseal bool) {
		if reseal && len(data) >= 64 {
			data = resealed(data)
		}
		var whole, first Filter
		err := whole.UnmarshalBinary(data)
		view, viewErr := NewView(data)
		if (err == nil) != (viewErr == nil && view.Verify() == nil) {
			t.Fatalf("UnmarshalBinary says %v, and NewView %v", err, viewErr)
		}
		if n, err := first.ReadFrom(stream(data)); err == nil && !bytes.Equal(must(first.MarshalBinary()), data[:n]) {
			t.Fatal("ReadFrom took bytes that WriteTo would not write")
		}
		switch {
		case err == nil:
			checkSameAnswers(t, view, &first, sequence(0, 20))
		case !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNotFilter) && !errors.Is(err, ErrVersion):
			t.Fatalf("an error of no kind: %v", err)
		}
	})
}
