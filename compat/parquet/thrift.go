package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/bloom/bloom"
)

// The types of Thrift's compact protocol.
const (
	typeStop = iota
	typeTrue
	typeFalse
	typeByte
	typeInt16
	typeInt32
	typeInt64
	typeDouble
	typeBinary
	typeList
	typeSet
	typeMap
	typeStruct
	typeUUID
)

// Real headers have under 20 bytes. These bound the work that another can cause.
const (
	maxHeaderBytes = 64 << 10
	maxDepth       = 32
)

// thrift reads enough of that protocol to find the header's fields and to skip
// any that a later version adds. After an error, it reads zeros.
type thrift struct {
	reader io.Reader
	read   int
	buffer [1]byte
	err    error
}

func (t *thrift) fail(cause string) {
	if t.err == nil {
		t.err = fmt.Errorf("%w: the header %s, at byte %d", bloom.ErrDamaged, cause, t.read)
	}
}

// ReadByte is for package binary.
func (t *thrift) ReadByte() (byte, error) {
	if t.read == maxHeaderBytes {
		t.fail("is too long")
	}
	if t.err != nil {
		return 0, t.err
	}
	switch _, err := io.ReadFull(t.reader, t.buffer[:]); {
	case err == nil:
		t.read++
		return t.buffer[0], nil
	case !errors.Is(err, io.EOF):
		t.err = err
	case t.read == 0:
		t.err = fmt.Errorf("%w: it is empty", bloom.ErrNotFilter)
	default:
		t.fail("is cut short")
	}
	return 0, t.err
}

func (t *thrift) byte() byte {
	b, _ := t.ReadByte() // t.err keeps the error.
	return b
}

func (t *thrift) length() uint64 {
	value, err := binary.ReadUvarint(t)
	if err != nil {
		t.fail("has a number of over 64 bits")
	}
	return value
}

func (t *thrift) integer() int64 {
	zigzag := t.length()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// eachField reads a struct. visit must read or skip the value.
func (t *thrift) eachField(visit func(id int64, kind byte)) {
	var id int64
	for head := t.byte(); head != typeStop; head = t.byte() {
		if id += int64(head >> 4); head>>4 == 0 {
			id = t.integer()
		}
		visit(id, head&0xf)
	}
}

func (t *thrift) skip(kind byte, depth int) {
	if depth++; depth > maxDepth {
		t.fail("is nested too deeply")
		return
	}
	switch kind {
	case typeTrue, typeFalse:
	case typeByte:
		t.byte()
	case typeInt16, typeInt32, typeInt64:
		t.length()
	case typeDouble:
		t.skipElements(8, depth, typeByte)
	case typeUUID:
		t.skipElements(16, depth, typeByte)
	case typeBinary:
		t.skipElements(t.length(), depth, typeByte)
	case typeList, typeSet:
		head := t.byte()
		count := uint64(head >> 4)
		if count == 0xf {
			count = t.length()
		}
		t.skipElements(count, depth, head&0xf)
	case typeMap:
		if count := t.length(); count > 0 {
			kinds := t.byte()
			t.skipElements(count, depth, kinds>>4, kinds&0xf)
		}
	case typeStruct:
		t.eachField(func(_ int64, kind byte) { t.skip(kind, depth) })
	default:
		t.fail(fmt.Sprintf("has a field of unknown type %d", kind))
	}
}

func (t *thrift) skipElements(count uint64, depth int, kinds ...byte) {
	for ; count > 0 && t.err == nil; count-- {
		for _, kind := range kinds {
			t.skip(max(kind, typeByte), depth) // Only as a field does a bool take no byte.
		}
	}
}
