package jpegcodec

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// spareTokens keeps the largest of the buffers from one picture for the next.
var spareTokens sync.Pool

var reorderTable = sync.OnceValue(func() *[8][256]uint64 {
	table := new([8][256]uint64)
	for k := 1; k < 64; k++ {
		row, bit := &table[zigzag[k]/8], zigzag[k]%8
		for set := range row {
			row[set] |= uint64(set>>bit&1) << k
		}
	}
	return table
})

func flatCoefficients(step uint16) (table [256]int16) {
	for sample := range table {
		table[sample] = int16(math.RoundToEven(float64(8*(sample-128)) / float64(step)))
	}
	return table
}

// isFlat reports whether 8 x 8 samples are all the same, as most are in a page or a drawing.
func isFlat(samples []byte, stride int) bool {
	same := uint64(samples[0]) * 0x0101010101010101
	differs := func(y int) uint64 { return binary.LittleEndian.Uint64(samples[y*stride:]) ^ same }
	return differs(0)|differs(4) == 0 && differs(1)|differs(2)|differs(3)|differs(5)|differs(6)|differs(7) == 0
}

// addBlock appends the tokens of one block, of which there are at most 64.
func (e *encoder) addBlock(b *band, component int, samples []byte, stride int) {
	const sixteenZeros = 0xf0
	kind := min(component, 1)
	dc, ac := 512*kind, 512*kind+256
	if isFlat(samples, stride) {
		mean := e.flat[kind][samples[0]]
		b.tokens = append(b.tokens, b.token(dc, mean-b.predictors[component]), b.token(ac, 0))
		b.predictors[component] = mean
		return
	}
	var coefficients block
	var inOrder uint64
	nonzero := forward(&coefficients, samples, stride, e.forward[kind])
	for row := range e.reorder {
		inOrder |= e.reorder[row][byte(nonzero>>(8*row))]
	}
	used := len(b.tokens)
	b.tokens = slices.Grow(b.tokens, 64)
	tokens, n, previous := (*[64]uint32)(b.tokens[used:used+64]), 1, 0
	tokens[0] = b.token(dc, coefficients[0]-b.predictors[component])
	b.predictors[component] = coefficients[0]
	for ; inOrder != 0; inOrder &= inOrder - 1 {
		k := bits.TrailingZeros64(inOrder) & 63
		run := k - previous - 1
		for ; run > 15; run -= 16 {
			tokens[n&63], n = b.token(ac|sixteenZeros, 0), n+1
		}
		tokens[n&63], n, previous = b.token(ac|run<<4, coefficients[zigzag[k]&63]), n+1, k
	}
	if previous < 63 {
		tokens[n&63], n = b.token(ac, 0), n+1
	}
	b.tokens = b.tokens[:used+n]
}

// valueTable has the part of a token that its value decides, for the value's low 12 bits.
var valueTable = sync.OnceValue(func() *[4096]uint32 {
	table := new([4096]uint32)
	for value := int32(-2047); value <= 2047; value++ {
		size := bits.Len32(uint32(max(value, -value)))
		table[value&4095] = uint32(size)<<16 | uint32(value+value>>31)&(1<<size-1)
	}
	return table
})

// token completes a symbol with a value, and counts it.
func (b *band) token(symbol int, value int16) uint32 {
	token := uint32(symbol)<<16 | b.values[value&4095]
	b.counts[token>>16&1023]++
	return token
}
