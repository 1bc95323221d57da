package murmur

import "testing"

func TestCassandraIsStockButForHighBytesInTheTail(t *testing.T) {
	var key []byte
	for range 70 {
		for _, last := range []byte{0x80, byte(len(key))} {
			a, b := Cassandra(append(key, last))
			stockA, stockB := Sum128(append(key, last))
			// The sign of the last byte of a word has no room to spread.
			if same := a == stockA && b == stockB; same != (last < 0x80 || len(key)%8 == 7) {
				t.Errorf("%d bytes that end in %#x: the same as stock is %v", len(key)+1, last, same)
			}
		}
		key = append(key, byte(len(key)))
	}
}

func TestSparkIsStockForWholeWords(t *testing.T) {
	var key []byte
	for i := range uint32(70) {
		if same := Spark(key, -i) == Sum32(key, -i); same != (len(key)%4 == 0) {
			t.Errorf("%d bytes: the same as stock is %v", len(key), same)
		}
		key = append(key, byte(37*i))
	}
}

func TestSum128Extended(t *testing.T) {
	key := make([]byte, 300)
	for i := range key {
		key[i] = byte(37 * i)
	}
	for length := len(key) - 1; length >= 0; length-- {
		a, b := Sum128Extended(key[:length], key[length])
		if wantA, wantB := Sum128(key[:length+1]); a != wantA || b != wantB {
			t.Errorf("the hash of %d bytes and one more is wrong", length)
		}
	}
}
