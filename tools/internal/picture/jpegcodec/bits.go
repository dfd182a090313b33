package jpegcodec

import (
	"bytes"
	"encoding/binary"
	"io"
)

// overshoot is more than the coded size of any unit, so the end of the data need be checked only between units.
const overshoot = 2048

// A bitReader reads the coded data between two markers.
type bitReader struct {
	// rest is the file from the next marker on.
	rest []byte
	// coded is the data with its stuffing removed, and then overshoot zeros.
	coded []byte
	// at counts the bits that have been read.
	at      uint
	corrupt bool
}

// load takes the data that lies before the next marker.
func (r *bitReader) load() {
	r.coded, r.at = r.coded[:0], 0
	for {
		n := bytes.IndexByte(r.rest, 0xff)
		if n < 0 {
			n = len(r.rest)
		}
		if n+1 >= len(r.rest) || r.rest[n+1] != 0 {
			r.coded, r.rest = append(append(r.coded, r.rest[:n]...), make([]byte, overshoot)...), r.rest[n:]
			return
		}
		r.coded, r.rest = append(r.coded, r.rest[:n+1]...), r.rest[n+2:]
	}
}

// restart passes the nth restart marker.
func (r *bitReader) restart(n int) error {
	for len(r.rest) > 0 && r.rest[0] == 0xff {
		r.rest = r.rest[1:]
	}
	if len(r.rest) == 0 {
		return io.ErrUnexpectedEOF
	}
	if r.rest[0] != firstRestart+byte(n%8) {
		return errPixels
	}
	r.rest = r.rest[1:]
	r.load()
	return nil
}

func (r *bitReader) check() error {
	switch {
	case r.at > 8*uint(len(r.coded)-overshoot):
		return io.ErrUnexpectedEOF
	case r.corrupt:
		return errPixels
	}
	return nil
}

// peek returns at least the next 57 bits, at the top.
func (r *bitReader) peek() uint64 { return binary.BigEndian.Uint64(r.coded[r.at>>3:]) << (r.at & 7) }

func (r *bitReader) bits(count uint) int32 {
	v := r.peek() >> 1 >> ((63 - count) & 63)
	r.at += count
	return int32(v)
}

// extend reads the top size bits as a signed coefficient (T.81, F.2.2.1).
func extend(top uint64, size uint) int32 {
	negative := ^int32(int64(top) >> 63)
	return int32(top>>1>>((63-size)&63)) + negative&(1-1<<(size&31))
}

func (r *bitReader) signed(size uint) int32 {
	v := extend(r.peek(), size)
	r.at += size
	return v
}

func (r *bitReader) symbol(h *huffman) uint {
	top := r.peek()
	e := h.quick[top>>(64-quickBits)]
	if e.codeLength == 0 {
		e = r.longCode(h, top)
	}
	r.at += uint(e.codeLength)
	return uint(e.symbol)
}

// quickBits is how many bits are looked up at once. Nearly every code is shorter.
const quickBits = 10

// An entry says what some bits begin with.
type entry struct {
	symbol, codeLength uint8
	// length is that of the code and the coefficient after it together, and run the zeros before that coefficient.
	length, run uint8
}

func newEntry(symbol byte, codeLength int) entry {
	e := entry{symbol, uint8(codeLength), uint8(codeLength) + symbol&15, symbol >> 4}
	if symbol&15 == 0 && e.run != 15 {
		e.run = endOfBlock
	}
	return e
}

// endOfBlock is a run that leaves any block.
const endOfBlock = 64

type huffman struct {
	quick [1 << quickBits]entry
	// The codes of each length are below its limit, and a code plus its offset indexes symbols.
	limits, offsets [17]int32
	symbols         []byte
}

func (r *bitReader) longCode(h *huffman, top uint64) entry {
	for length := quickBits + 1; length <= 16; length++ {
		if code := int32(top >> (64 - length)); code < h.limits[length] {
			return newEntry(h.symbols[code+h.offsets[length]], length)
		}
	}
	r.corrupt = true
	return newEntry(0, 16)
}

func (d *decoder) readHuffman(body []byte) error {
	for len(body) > 0 {
		if len(body) < 17 || body[0]&^0x13 != 0 {
			return errSegment
		}
		h, code, used := &huffman{symbols: body[17:]}, 0, 0
		for length := 1; length <= 16; length++ {
			count := int(body[length])
			if code+count > 1<<length || used+count > len(h.symbols) {
				return errSegment
			}
			h.limits[length], h.offsets[length] = int32(code+count), int32(used-code)
			for i := 0; length <= quickBits && i < count<<(quickBits-length); i++ {
				h.quick[code<<(quickBits-length)+i] = newEntry(h.symbols[used+i>>(quickBits-length)], length)
			}
			code, used = (code+count)<<1, used+count
		}
		d.tables[body[0]>>4][body[0]&3], body = h, body[17+used:]
	}
	return nil
}
