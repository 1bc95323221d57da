package bloom

import "encoding/binary"

// A View queries a stored filter where it lies, with the same kernels as a
// [Filter]. It takes any number of readers, and its bytes must not change while
// it is in use. The zero View holds nothing.
type View struct {
	// A View is made on every lookup and passed by value, so it must fit in
	// registers. Each call builds a table from it, in a few loads.
	stored []byte
}

// NewView returns a view of the stored filter that is all of data, at any
// alignment. It checks the header and the length in constant time, without
// allocating. It does not check the blocks: call [View.Verify] once, unless the
// storage has checksums of its own.
func NewView(data []byte) (View, error) {
	var h header
	if err := h.decode(data); err != nil {
		return View{}, err
	}
	if err := h.checkLength(int64(len(data) - headerBytes)); err != nil {
		return View{}, err
	}
	return View{data}, nil
}

// table points t, a zero value, at the blocks and returns it.
func (v View) table(t *table) *table {
	if len(v.stored) >= headerBytes {
		t.blocks = blocksOf(v.stored[headerBytes:])
		t.rounds = int(binary.LittleEndian.Uint32(v.stored[atRounds:]))
		t.seed = binary.LittleEndian.Uint64(v.stored[atSeed:])
		t.intFlip = tinyFlip(t.seed)
	}
	return t
}

// header returns what NewView checked: the zero header, for the zero View.
func (v View) header() (h header) {
	_ = h.decode(v.stored)
	return h
}

// Verify reads the whole filter, and returns [ErrDamaged] if it has changed.
func (v View) Verify() error { return v.table(new(table)).verify(v.header().checksum) }

// MayContain is [Filter.MayContain].
func (v View) MayContain(key []byte) bool { return v.table(new(table)).MayContain(key) }

// MayContainString is [Filter.MayContainString].
func (v View) MayContainString(key string) bool { return v.table(new(table)).MayContainString(key) }

// MayContainUint64 is [Filter.MayContainUint64].
func (v View) MayContainUint64(key uint64) bool { return v.table(new(table)).MayContainUint64(key) }

// MayContainHash is [Filter.MayContainHash].
func (v View) MayContainHash(hash uint64) bool { return v.table(new(table)).MayContainHash(hash) }

// MayContainBatch is [Filter.MayContainBatch].
func (v View) MayContainBatch(keys Keys, out []bool) (hits int) {
	return v.table(new(table)).MayContainBatch(keys, out)
}

// MayContainBitmap is [Filter.MayContainBitmap].
func (v View) MayContainBitmap(keys Keys, out []byte) (hits int) {
	return v.table(new(table)).MayContainBitmap(keys, out)
}

// Select is [Filter.Select].
func (v View) Select(dst []uint32, keys Keys) []uint32 { return v.table(new(table)).Select(dst, keys) }

// Seed is [Filter.Seed].
func (v View) Seed() uint64 { return v.table(new(table)).Seed() }

// SizeBytes is [Filter.SizeBytes].
func (v View) SizeBytes() int64 { return v.table(new(table)).SizeBytes() }

// Plan is [Filter.Plan].
func (v View) Plan() Plan { return v.header().plan }

// EstimatedRate is [Filter.EstimatedRate].
func (v View) EstimatedRate() float64 { return v.table(new(table)).EstimatedRate() }

// EstimatedKeys is [Filter.EstimatedKeys].
func (v View) EstimatedKeys() (keys int64, saturated bool) {
	return v.table(new(table)).EstimatedKeys()
}
