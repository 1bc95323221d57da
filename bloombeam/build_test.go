package bloombeam

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"

	"github.com/bloom/bloom"
)

func init() { register.Function1x2(stamp) }

// stamp gives each key its value in seconds as its time.
func stamp(key int) (beam.EventTime, int) { return beam.EventTime(key * 1000), key }

func TestBuildWritesWhatOneMachineDoes(t *testing.T) {
	const n = 2500 // Some batches, and a short one.
	var (
		texts  = listOf(n, strconv.Itoa)
		blobs  = listOf(n, func(i int) []byte { return []byte{0xff, byte(i), byte(i >> 8)}[:i%4] })
		ints   = listOf(n, func(i int) int { return i })
		int32s = listOf(n, func(i int) int32 { return int32(i - n/2) })
		uints  = listOf(n, func(i int) uint64 { return -uint64(i) })
	)
	texts[0], texts[1] = "", strings.Repeat("x", batchBytes)

	dir, want := t.TempDir(), map[string][]byte{}
	p, s := beam.NewPipelineWithRoot()
	build := func(name string, plan bloom.Plan, parts int, col beam.PCollection, keys bloom.Keys) {
		path := filepath.Join(dir, name)
		want[path] = must(local(plan, keys).MarshalBinary())
		passert.Equals(s, Build(s, path, plan, seed, col, WithParts(parts)), path)
	}
	spread := beam.Reshuffle(s, beam.CreateList(s, texts))
	for _, c := range []struct{ blocks, rounds, parts int }{
		{101, 1, 0},  // Bundles send their blocks.
		{101, 3, 1},  // So they do in several rounds.
		{9001, 2, 1}, // They send hashes, which are smaller.
		{101, 3, 7},
		{5, 2, 64}, // more parts than blocks
	} {
		build(fmt.Sprint(c), shape(c.blocks, c.rounds), c.parts, spread, bloom.Strings(texts))
	}
	plan := must(bloom.PlanFor(n, 1e-6))
	build("blobs", plan, 3, beam.CreateList(s, blobs), bloom.Slices(blobs))
	build("int32s", plan, 0, beam.CreateList(s, int32s), bloom.Ints(int32s))
	build("uints", plan, 2, beam.CreateList(s, uints), bloom.Ints(uints))
	build("none", plan, 3, beam.CreateList(s, []string{}), bloom.Strings(nil))
	windowed := beam.WindowInto(s, window.NewFixedWindows(time.Minute), beam.ParDo(s, stamp, beam.CreateList(s, ints)))
	build("windows", plan, 2, windowed, bloom.Ints(ints))
	check(os.WriteFile(filepath.Join(dir, "none"), []byte("an older file"), 0o666))

	mustRun(t, p)
	for path, data := range want {
		if !bytes.Equal(must(os.ReadFile(path)), data) {
			t.Errorf("%s differs from a local build", filepath.Base(path))
		}
	}
	if got := countFiles(dir); got != len(want) {
		t.Errorf("there are %d files for %d filters", got, len(want))
	}
}

func TestBuildOnAnotherFileSystem(t *testing.T) {
	const path = "memfs://built/keys.bloom"
	keys, plan := listOf(100, strconv.Itoa), shape(10, 2)
	p, s := beam.NewPipelineWithRoot()
	Build(s, path, plan, seed, beam.CreateList(s, keys), WithParts(3))
	mustRun(t, p)
	system := memfs.New(t.Context())
	if !bytes.Equal(must(filesystem.Read(t.Context(), system, path)), must(local(plan, bloom.Strings(keys)).MarshalBinary())) {
		t.Error("the filter differs from a local build")
	}
	if left := slices.Concat(must(system.List(t.Context(), "memfs://built/*")), must(system.List(t.Context(), "memfs://built/*/*"))); len(left) != 1 {
		t.Errorf("the files are %q", left)
	}
}

func TestBadArgumentsPanic(t *testing.T) {
	_, s := beam.NewPipelineWithRoot()
	keys, floats, plan := beam.Create(s, "a"), beam.Create(s, 0.5), shape(1, 1)
	for cause, call := range map[string]func(){
		"rounds 0":       func() { Build(s, "f", shape(1, 0), 0, keys) },
		"parts -1":       func() { Build(s, "f", plan, 0, keys, WithParts(-1)) },
		"parts 65537":    func() { Build(s, "f", plan, 0, keys, WithParts(65537)) },
		`path ""`:        func() { Build(s, "", plan, 0, keys) },
		"not KV":         func() { Build(s, "f", plan, 0, beam.AddFixedKey(s, keys)) },
		"not float64":    func() { Keep(s, "f", floats) },
		`path "\xff" is`: func() { Keep(s, "\xff", keys) },
	} {
		func() {
			defer func() {
				if err, _ := recover().(error); !errors.Is(err, bloom.ErrConfig) || !strings.Contains(err.Error(), cause) {
					t.Errorf("got %v, want an ErrConfig with %q", err, cause)
				}
			}()
			call()
		}()
	}
}
