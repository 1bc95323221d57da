package leveldb

import (
	"fmt"
	"math"
	"testing"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/compat/internal/compattest"
	"github.com/bloom/bloom/internal/fixtures"
)

const vector = "c8675022f429b1a9bebc38248606"

func check(t *testing.T, keys [][]byte, bitsPerKey int, want []byte) {
	t.Helper()
	compattest.Same(t, compattest.Fill(compattest.Must(New(len(keys), bitsPerKey)), keys), compattest.Must(Parse(want)), keys, want)
}

func TestRealFilters(t *testing.T) {
	keys := fixtures.Keys(t, "leveldb/keys.hex")
	for _, c := range [][2]int{{1, 993}, {10, 0}, {10, 3}, {10, 993}} {
		check(t, keys[:c[1]], c[0], fixtures.Read(t, fmt.Sprintf("leveldb/bits%d-first%d.filter", c[0], c[1])))
	}
}

func TestVector(t *testing.T) { check(t, compattest.Keys(), 10, fixtures.Hex(t, vector)) }

func TestLimits(t *testing.T) {
	compattest.WantError(t, compattest.ErrorOf(New(-1, 10)), bloom.ErrConfig, "keys -1")
	compattest.WantError(t, compattest.ErrorOf(New(1, 0)), bloom.ErrConfig, "key 0")
	compattest.WantError(t, compattest.ErrorOf(New(math.MaxInt, 10)), bloom.ErrTooLarge, "2^32")
	compattest.WantError(t, compattest.ErrorOf(Parse([]byte{6})), bloom.ErrDamaged, "1 bytes")
	if !compattest.Must(Parse([]byte{0, 31})).MayContain(nil) || compattest.Must(New(1, 1000)).probes != 30 {
		t.Error("more than 30 probes must pass every key, and never be chosen")
	}
}

func TestMemoryLimit(t *testing.T) {
	compattest.WantMemoryChecked(t, func() (*Filter, error) { return New(10, 10) }, Parse)
}

func FuzzParse(f *testing.F) { compattest.Fuzz(f, Parse, fixtures.Hex(f, vector)) }
