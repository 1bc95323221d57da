package main

import (
	"encoding/binary"
	"math/rand/v2"
	"unsafe"
)

// A form is a kind of key. boost/driver.cpp has the same numbers.
type form int

const (
	hashes form = iota
	ints
	bytes13
	bytes16
	texts // 8 to 64 bytes
	forms
)

func (f form) String() string { return [...]string{"hashes", "ints", "13B", "16B", "strings"}[f] }

const chunkKeys = 4096

// A chunk is keys of one form, made just before they are used so that no cache
// or branch predictor has learnt them, and the answers for them.
type chunk struct {
	words   [chunkKeys]uint64 // each key is a function of its word
	data    [64*chunkKeys + 64]byte
	strings [chunkKeys]string
	member  [chunkKeys]bool
	found   [chunkKeys]bool
	form    form // last, so that the arrays are aligned
}

// scatter is a bijection that turns a counter into noise.
func scatter(x uint64) uint64 {
	x = (x ^ x>>31) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	return x ^ x>>32
}

// memberWord returns the word of the key numbered id. A filter of n keys has
// those numbered below n/forms, in each form.
func memberWord(f form, id uint64) uint64 { return scatter(id*uint64(forms) + uint64(f)) }

// draw makes new keys, of which about percent are among a filter's n.
func (c *chunk) draw(f form, n, percent int) {
	state := rand.Uint64()
	for i := range c.words {
		noise := scatter(state + uint64(i))
		c.words[i], c.member[i] = noise, int(noise&0xffff*100>>16) < percent
		if c.member[i] {
			c.words[i] = memberWord(f, noise>>32*uint64(n/int(forms))>>32)
		}
	}
	c.spell(f)
}

// eachMember calls use with all of a filter's n keys, a few of them twice.
func (c *chunk) eachMember(n int, use func()) {
	each := n / int(forms)
	for f := range forms {
		for first := 0; first < each; first += chunkKeys {
			for i := range c.words {
				c.words[i] = memberWord(f, uint64(min(first+i, each-1)))
			}
			c.spell(f)
			use()
		}
	}
}

func (c *chunk) spell(f form) {
	c.form = f
	if f <= ints {
		return
	}
	at := 0
	for i, word := range c.words {
		length := c.width()
		if f == texts {
			length = 8 + int(word>>32*57>>32)
			c.strings[i] = unsafe.String(&c.data[at], length)
		}
		for j := 0; j < length; j += 8 {
			binary.LittleEndian.PutUint64(c.data[at+j:], word*uint64(j+1))
		}
		at += length
	}
}

func (c *chunk) width() int { return [...]int{8, 8, 13, 16, 0}[c.form] }

func (c *chunk) fixed(from, to int) []byte { return c.data[from*c.width() : to*c.width()] }

func (c *chunk) arrays(from, to int) [][16]byte {
	return (*[chunkKeys][16]byte)(unsafe.Pointer(&c.data))[from:to]
}

func stringBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// eachKey calls use with the bytes of every key.
func (c *chunk) eachKey(use func(i int, key []byte)) {
	data, width := c.data[:], c.width()
	if c.form <= ints {
		data = (*[8 * chunkKeys]byte)(unsafe.Pointer(&c.words))[:]
	}
	for i := range chunkKeys {
		key := data[i*width:][:width]
		if width == 0 {
			key = stringBytes(c.strings[i])
		}
		use(i, key)
	}
}
