package classic

import (
	"encoding/binary"
	"math"
	"strconv"
	"testing"

	"github.com/bloom/bloom"
)

// exactRate returns the average rate under ideal hashes, from the distribution
// of the number of bits that are set.
func exactRate(bits, hashes, elements int) (rate float64) {
	m := float64(bits)
	chance := make([]float64, bits+1)
	chance[0] = 1
	for range hashes * elements {
		for set := bits; set > 0; set-- {
			chance[set] = chance[set]*float64(set)/m + chance[set-1]*(m-float64(set-1))/m
		}
		chance[0] = 0
	}
	for set, p := range chance {
		rate += p * math.Pow(float64(set)/m, float64(hashes))
	}
	return rate
}

func TestSmallSizesMeetTheRateExactly(t *testing.T) {
	for _, capacity := range []int{0, 1, 2, 3, 10, 30} {
		for _, rate := range []float64{0.99, 0.6, 0.35, 0.1, 0.01, 1e-3, 1e-6, 1e-9} {
			bits, hashes, err := sizeFor(capacity, rate)
			if err != nil {
				t.Fatal(err)
			}
			if got := exactRate(bits, hashes, capacity); got > rate*(1+1e-12) {
				t.Errorf("%d elements at %v: %d bits and %d hashes give %v", capacity, rate, bits, hashes, got)
			}
		}
	}
}

func TestLargeSizesAreNearTheOptimum(t *testing.T) {
	for _, capacity := range []int{1000, 40_000_000} { // The second nears the limit of a 32-bit int.
		for _, rate := range []float64{0.1, 0.01, 1e-3, 1e-6, 1e-9} {
			bits, _, err := sizeFor(capacity, rate)
			optimum := -float64(capacity) * math.Log(rate) / (math.Ln2 * math.Ln2)
			if ratio := float64(bits) / optimum; err != nil || ratio < 1 || ratio > 1.01 {
				t.Errorf("%d elements at %v: %d bits, %v times the optimum, error %v", capacity, rate, bits, ratio, err)
			}
		}
	}
}

func TestMeasuredRate(t *testing.T) {
	// Counters make the most alike elements, and the short ones test the seeds.
	forms := map[string]func([]byte, uint64) []byte{
		"decimal": func(b []byte, n uint64) []byte { return strconv.AppendUint(b, n, 10) },
		"varint":  binary.AppendUvarint,
		"integer": binary.LittleEndian.AppendUint64,
	}
	cases := []struct {
		capacity, filters, queries int
		rate                       float64
	}{{1000, 4, 2000, 0.1}, {1, 4000, 50, 0.01}, {10, 1000, 200, 0.01}, {20_000, 1, 200_000, 0.01}, {1000, 20, 50_000, 0.001}}
	if testing.Short() {
		cases = cases[:1]
	}
	for name, form := range forms {
		var buffer []byte
		hash := func(n, seed uint64) uint64 {
			buffer = form(buffer[:0], n)
			return bloom.Hash(buffer, seed)
		}
		for _, c := range cases {
			var next uint64
			passed := 0
			for range c.filters {
				f, err := NewForRate(hash, c.capacity, c.rate)
				if err != nil {
					t.Fatal(err)
				}
				capacity, queries := uint64(c.capacity), uint64(c.queries)
				for i := range capacity {
					f.Add(next + i)
				}
				for i := range capacity + queries {
					switch found := f.MayContain(next + i); {
					case i < capacity && !found:
						t.Fatalf("%s: element %d is gone", name, next+i)
					case i >= capacity && found:
						passed++
					}
				}
				next += capacity + queries
			}
			allowed := c.rate * float64(c.filters*c.queries)
			t.Logf("%s, %d elements at %v: %.3f times the rate", name, c.capacity, c.rate, float64(passed)/allowed)
			if float64(passed) > allowed+3*math.Sqrt(allowed) {
				t.Errorf("%s, %d elements at %v: %d false positives, want about %.0f", name, c.capacity, c.rate, passed, allowed)
			}
		}
	}
}
