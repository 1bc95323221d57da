package bloom

import (
	"io"

	"github.com/bloom/bloom/internal/memory"
	"github.com/bloom/bloom/internal/stored"
)

// Snapshot returns a copy as a plain [Filter]. It may run beside writers, and has
// every key whose add returned before it began. Without room for the copy, it
// panics as [Filter.Clone] does.
func (s *SyncFilter) Snapshot() *Filter {
	f := s.sibling(s.Plan())
	loadBlocks(f.blocks, s.blocks)
	return f
}

// Save is [Filter.Save], and [Load] opens its file too. It runs beside writers
// without holding them up, and takes under 2 MiB of memory whatever the size. The
// file has every key whose add returned before the call began.
func (s *SyncFilter) Save(path string) error {
	if s.checkStorable("SyncFilter") != nil {
		return stored.Save(path, s) // which names the path in that error
	}
	return stored.Save(path, stored.Live{Header: headerOf(s.Plan(), s.seed), Body: s.copies})
}

// LoadSync is [Load] for a [SyncFilter]. It opens what either type saved.
func LoadSync(path string) (*SyncFilter, error) { return syncFormat(memory.HugePages).Load(path) }

func syncFormat(pages memory.Pages) stored.Format[SyncFilter] {
	return stored.Format[SyncFilter]{Kind: stored.Blocked, Decode: func(r *stored.Reader) (SyncFilter, error) {
		t, err := readTable(r, pages)
		return syncOver(t), err
	}}
}

// WriteTo is [Filter.WriteTo] of a [SyncFilter.Snapshot], so it may run beside
// writers and needs memory for a copy. [SyncFilter.Save] needs none.
func (s *SyncFilter) WriteTo(w io.Writer) (written int64, err error) {
	if err := s.checkStorable("SyncFilter"); err != nil {
		return 0, err
	}
	snapshot, err := newTable(s.Plan(), s.seed, s.pages)
	if err != nil {
		return 0, err
	}
	return stored.Write(w, headerOf(s.Plan(), s.seed), memory.Bytes(loadBlocks(snapshot.blocks, s.blocks)))
}

// ReadFrom is [Filter.ReadFrom]. It replaces s, so nothing may run beside it.
func (s *SyncFilter) ReadFrom(r io.Reader) (read int64, err error) {
	return syncFormat(s.pages).ReadFrom(s, r)
}

// MarshalBinary returns what [SyncFilter.WriteTo] writes. It may run beside writers.
func (s SyncFilter) MarshalBinary() ([]byte, error) { return s.AppendBinary(nil) }

// AppendBinary appends what [SyncFilter.WriteTo] writes to b. It may run beside writers.
func (s SyncFilter) AppendBinary(b []byte) ([]byte, error) {
	return stored.Append(b, &s, s.SizeBytes())
}

// UnmarshalBinary is [Filter.UnmarshalBinary]. It replaces s, so nothing may run beside it.
func (s *SyncFilter) UnmarshalBinary(data []byte) error {
	return syncFormat(s.pages).Unmarshal(s, data)
}

// MarshalText returns the stored form in standard base64. It may run beside writers.
func (s SyncFilter) MarshalText() ([]byte, error) { return stored.MarshalText(s) }

// UnmarshalText is [Filter.UnmarshalText]. It replaces s, so nothing may run beside it.
func (s *SyncFilter) UnmarshalText(text []byte) error { return stored.UnmarshalText(s, text) }
