package cuckoo

import (
	"fmt"
	"io"
	"math/bits"
	"sync/atomic"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cuckooplan"
	"github.com/bloom/bloom/internal/memory"
	"github.com/bloom/bloom/internal/stored"
)

// Save stores f at path atomically, as [bloom.Filter.Save] does. It holds writers
// off as [Filter.WriteTo] does.
func (f *Filter) Save(path string) error { return stored.Save(path, f) }

// Load reads and checks the filter that is all of the file at path.
func Load(path string) (*Filter, error) { return new(Filter).format().Load(path) }

// WriteTo writes the stored form of f. The same calls give the same bytes on every
// tier and architecture. It takes no copy, so writers wait until it returns, while
// readers go on. The zero Filter has no stored form, and gives [bloom.ErrConfig].
func (f *Filter) WriteTo(w io.Writer) (written int64, err error) {
	t := f.table
	if t == nil {
		return 0, fmt.Errorf("%w: the zero cuckoo.Filter cannot be stored", bloom.ErrConfig)
	}
	t.turn.Lock()
	defer t.turn.Unlock()
	return stored.Write(w, t.plan.Header(t.seed), memory.Bytes(t.buckets))
}

// ReadFrom replaces f with one stored filter, as [bloom.Filter.ReadFrom] does.
// Nothing may run beside it.
func (f *Filter) ReadFrom(r io.Reader) (read int64, err error) { return f.format().ReadFrom(f, r) }

// MarshalBinary returns what [Filter.WriteTo] writes.
func (f Filter) MarshalBinary() ([]byte, error) { return f.AppendBinary(nil) }

// AppendBinary appends what [Filter.WriteTo] writes to b.
func (f Filter) AppendBinary(b []byte) ([]byte, error) { return stored.Append(b, &f, f.SizeBytes()) }

// UnmarshalBinary replaces f with a copy of the stored filter that is all of data.
// It leaves f as it was on any error. Nothing may run beside it.
func (f *Filter) UnmarshalBinary(data []byte) error { return f.format().Unmarshal(f, data) }

// MarshalText returns the stored form in standard base64.
func (f Filter) MarshalText() ([]byte, error) { return stored.MarshalText(f) }

// UnmarshalText is [Filter.UnmarshalBinary] for what [Filter.MarshalText] returns.
func (f *Filter) UnmarshalText(text []byte) error { return stored.UnmarshalText(f, text) }

// format reads filters into the size of page that f asked for.
func (f *Filter) format() stored.Format[Filter] {
	pages := memory.HugePages
	if f.table != nil {
		pages = f.table.pages
	}
	return stored.Format[Filter]{Kind: stored.Cuckoo, Decode: func(r *stored.Reader) (Filter, error) {
		plan, seed, err := cuckooplan.FromHeader(r.Header)
		if err != nil {
			return Filter{}, err
		}
		buckets, err := stored.Read[atomic.Uint64](r, plan.Buckets, pages)
		if err != nil {
			return Filter{}, err
		}
		t := newTable(plan, seed, pages, buckets)
		return Filter{t}, t.countKeys()
	}}
}

// countKeys counts the filled slots of a table that was read, and checks that its
// buckets hold nothing else.
func (t *table) countKeys() error {
	keys, outside := int64(0), ^(t.slots.lows * t.slots.largest)
	for bucket := range uint32(len(t.buckets)) {
		word := t.load(bucket)
		if word&outside != 0 {
			return fmt.Errorf("%w: bucket %d has bits outside its slots", bloom.ErrDamaged, bucket)
		}
		keys += int64(t.plan.Slots - bits.OnesCount64(t.slots.empty(word)))
	}
	t.keys.Store(keys)
	return nil
}
