package interop

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	btcbloom "github.com/btcsuite/btcd/btcutil/bloom"
	"github.com/btcsuite/btcd/wire"
	"github.com/ethereum/go-ethereum/core/types"
	parquetgo "github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/bloom/xxhash"
	"github.com/syndtr/goleveldb/leveldb/filter"
	"github.com/syndtr/goleveldb/leveldb/util"

	"github.com/bloom/bloom/compat/bip37"
	"github.com/bloom/bloom/compat/ethereum"
	"github.com/bloom/bloom/compat/leveldb"
	"github.com/bloom/bloom/compat/parquet"
)

type ours interface {
	Add(key []byte)
	MayContain(key []byte) bool
	MarshalBinary() ([]byte, error)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachTrial gives trial from 1 to 500 random keys, 200 times.
func eachTrial(trial func(rng *rand.Rand, keys [][]byte)) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		trial(rng, randomKeys(rng, 1+rng.IntN(500)))
	}
}

func randomKeys(rng *rand.Rand, n int) [][]byte {
	keys := make([][]byte, n)
	for i := range keys {
		for range rng.IntN(70) {
			keys[i] = append(keys[i], byte(rng.Uint32()))
		}
	}
	return keys
}

// agree adds the keys to f, and compares its bytes and its answers with theirs.
func agree(t *testing.T, f ours, keys [][]byte, stored []byte, mayContain func(key []byte) bool) {
	t.Helper()
	for _, key := range keys {
		f.Add(key)
	}
	if got := must(f.MarshalBinary()); !bytes.Equal(got, stored) {
		t.Fatalf("%d keys give %.100x, and theirs is %.100x", len(keys), got, stored)
	}
	for _, key := range append(randomKeys(rand.New(rand.NewPCG(3, uint64(len(keys)))), 300), keys...) {
		if f.MayContain(key) != mayContain(key) {
			t.Fatalf("the answers for %x differ", key)
		}
	}
}

func TestParquetGo(t *testing.T) {
	eachTrial(func(rng *rand.Rand, keys [][]byte) {
		theirs := make(parquetgo.SplitBlockFilter, 1+rng.IntN(100))
		f := must(parquet.NewOfSize(len(theirs.Bytes())))
		var ints []uint32
		var doubles []float64
		for _, key := range keys {
			ints, doubles = append(ints, rng.Uint32()), append(doubles, rng.NormFloat64())
			theirs.InsertBulk([]uint64{
				xxhash.Sum64(key), xxhash.Sum64Uint32(ints[len(ints)-1]), xxhash.Sum64Uint64(math.Float64bits(doubles[len(doubles)-1])),
			})
		}
		empty := must(f.MarshalBinary())
		f.AddBatch(parquet.Values(ints))
		f.AddBatch(parquet.Values(doubles))
		agree(t, f, keys, append(empty[:len(empty)-len(theirs.Bytes())], theirs.Bytes()...),
			func(key []byte) bool { return theirs.Check(xxhash.Sum64(key)) })
	})
}

func TestGoleveldb(t *testing.T) {
	eachTrial(func(rng *rand.Rand, keys [][]byte) {
		bitsPerKey := 1 + rng.IntN(50)
		policy, stored := filter.NewBloomFilter(bitsPerKey), new(util.Buffer)
		generator := policy.NewGenerator()
		for _, key := range keys {
			generator.Add(key)
		}
		generator.Generate(stored)
		agree(t, must(leveldb.New(len(keys), bitsPerKey)), keys, stored.Bytes(), func(key []byte) bool { return policy.Contains(stored.Bytes(), key) })
	})
}

func TestGoleveldbOnFiltersOfUnderTwoBytes(t *testing.T) {
	for _, stored := range [][]byte{{}, {0}, {6}, {31}} {
		agree(t, must(leveldb.Parse(stored)), nil, stored, func(key []byte) bool { return filter.NewBloomFilter(10).Contains(stored, key) })
	}
}

func TestGoEthereum(t *testing.T) {
	eachTrial(func(_ *rand.Rand, keys [][]byte) {
		var theirs types.Bloom
		for _, key := range keys {
			theirs.Add(key)
		}
		agree(t, new(ethereum.Bloom), keys, theirs.Bytes(), theirs.Test)
		if !bytes.Equal(must(json.Marshal(ethereum.Bloom(theirs))), must(json.Marshal(theirs))) {
			t.Fatal("the JSON differs")
		}
	})
}

func TestBtcutil(t *testing.T) {
	eachTrial(func(rng *rand.Rand, keys [][]byte) {
		rate, tweak, flags := math.Pow(10, -2-6*rng.Float64()), rng.Uint32(), rng.IntN(3)
		theirs := btcbloom.NewFilter(uint32(len(keys)), tweak, rate, wire.BloomUpdateType(flags))
		for _, key := range keys {
			theirs.Add(key)
		}
		var payload bytes.Buffer
		if err := theirs.MsgFilterLoad().BtcEncode(&payload, wire.ProtocolVersion, wire.BaseEncoding); err != nil {
			t.Fatal(err)
		}
		agree(t, must(bip37.New(len(keys), rate, tweak, bip37.Flags(flags))), keys, payload.Bytes(), theirs.Matches)
		agree(t, must(bip37.Parse(payload.Bytes())), nil, payload.Bytes(), theirs.Matches)
	})
}
