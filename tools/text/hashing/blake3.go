package hashing

import (
	"encoding/binary"
	"math/bits"
)

// BLAKE3 is written out here because the Go libraries for it survey the processor
// at start-up, which every worker would pay for.

const (
	blake3KeySize   = 32
	blake3BlockSize = 64
	blake3ChunkSize = 1024
)

// The domain flags.
const (
	chunkStart = 1 << iota
	chunkEnd
	parentNode
	rootNode
	keyedHash
)

var blake3IV = [8]uint32{0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19}

type blake3Tree struct {
	key  [8]uint32
	mode uint32
}

func blake3Sum(key, data []byte) []byte {
	tree := blake3Tree{key: blake3IV}
	if len(key) > 0 {
		tree.mode = keyedHash
		readWords(tree.key[:], key)
	}
	var digest []byte
	for _, word := range tree.node(data, 0, rootNode) {
		digest = binary.LittleEndian.AppendUint32(digest, word)
	}
	return digest
}

func readWords(words []uint32, b []byte) {
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(b[4*i:])
	}
}

// node returns the chaining value of the subtree over data, whose first chunk has the given number.
func (t blake3Tree) node(data []byte, chunk uint64, root uint32) [8]uint32 {
	var message [16]uint32
	if len(data) > blake3ChunkSize {
		split := 1 << (bits.Len(uint(len(data)-1)) - 1)
		left, right := t.node(data[:split], chunk, 0), t.node(data[split:], chunk+uint64(split/blake3ChunkSize), 0)
		copy(message[:8], left[:])
		copy(message[8:], right[:])
		return blake3Compress(t.key, message, 0, blake3BlockSize, t.mode|parentNode|root)
	}
	value, flags := t.key, t.mode|chunkStart
	for ; len(data) > blake3BlockSize; data = data[blake3BlockSize:] {
		readWords(message[:], data)
		value, flags = blake3Compress(value, message, chunk, blake3BlockSize, flags), t.mode
	}
	var last [blake3BlockSize]byte
	copy(last[:], data)
	readWords(message[:], last[:])
	return blake3Compress(value, message, chunk, uint32(len(data)), flags|chunkEnd|root)
}

func blake3Compress(h [8]uint32, m [16]uint32, counter uint64, length, flags uint32) [8]uint32 {
	v0, v1, v2, v3, v4, v5, v6, v7 := h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]
	v8, v9, v10, v11 := blake3IV[0], blake3IV[1], blake3IV[2], blake3IV[3]
	v12, v13, v14, v15 := uint32(counter), uint32(counter>>32), length, flags
	for range 7 {
		v0, v4, v8, v12 = blake3Mix(v0, v4, v8, v12, m[0], m[1])
		v1, v5, v9, v13 = blake3Mix(v1, v5, v9, v13, m[2], m[3])
		v2, v6, v10, v14 = blake3Mix(v2, v6, v10, v14, m[4], m[5])
		v3, v7, v11, v15 = blake3Mix(v3, v7, v11, v15, m[6], m[7])
		v0, v5, v10, v15 = blake3Mix(v0, v5, v10, v15, m[8], m[9])
		v1, v6, v11, v12 = blake3Mix(v1, v6, v11, v12, m[10], m[11])
		v2, v7, v8, v13 = blake3Mix(v2, v7, v8, v13, m[12], m[13])
		v3, v4, v9, v14 = blake3Mix(v3, v4, v9, v14, m[14], m[15])
		m = [16]uint32{m[2], m[6], m[3], m[10], m[7], m[0], m[4], m[13], m[1], m[11], m[12], m[5], m[9], m[14], m[15], m[8]}
	}
	return [8]uint32{v0 ^ v8, v1 ^ v9, v2 ^ v10, v3 ^ v11, v4 ^ v12, v5 ^ v13, v6 ^ v14, v7 ^ v15}
}

func blake3Mix(a, b, c, d, x, y uint32) (uint32, uint32, uint32, uint32) {
	a += b + x
	d = bits.RotateLeft32(d^a, -16)
	c += d
	b = bits.RotateLeft32(b^c, -12)
	a += b + y
	d = bits.RotateLeft32(d^a, -8)
	c += d
	return a, bits.RotateLeft32(b^c, -7), c, d
}
