package jpegcodec

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A code is a symbol's Huffman code, shifted to leave room for the bits that follow it.
type code struct{ bits, length uint32 }

// fitCodes makes the best codes of at most 16 bits for the counts, and appends their table to out.
func fitCodes(out []byte, codes []code, counts []uint32) []byte {
	var symbols []byte
	for symbol, n := range counts {
		if n > 0 {
			symbols = append(symbols, byte(symbol))
		}
	}
	slices.SortStableFunc(symbols, func(a, b byte) int { return cmp.Compare(counts[b], counts[a]) })
	// A spare symbol that never occurs takes the code of all ones, which is forbidden.
	weights := []int{0}
	for _, symbol := range slices.Backward(symbols) {
		weights = append(weights, int(counts[symbol]))
	}
	next, left := uint32(0), symbols
	for i, count := range codeLengths(weights) {
		count = min(count, len(left))
		for _, symbol := range left[:count] {
			codes[symbol] = code{next << (symbol & 15), uint32(i+1) + uint32(symbol&15)}
			next++
		}
		out, left, next = append(out, byte(count)), left[count:], next<<1
	}
	return append(out, symbols...)
}

// codeLengths counts the codes of each length from 1 to 16, for weights in rising order.
func codeLengths(weights []int) []int {
	leaves := len(weights)
	parents := make([]int, 2*leaves-1)
	// Joined nodes arise in rising order too, so the lightest node is at the head of one of two queues.
	for leaf, joined := 0, leaves; len(weights) < len(parents); {
		sum := 0
		for range 2 {
			lightest := &joined
			if leaf < leaves && (joined == len(weights) || weights[leaf] <= weights[joined]) {
				lightest = &leaf
			}
			sum, parents[*lightest] = sum+weights[*lightest], len(weights)
			*lightest++
		}
		weights = append(weights, sum)
	}
	depths, counts := make([]int, len(parents)), make([]int, max(leaves, 17))
	for node := len(parents) - 2; node >= 0; node-- {
		if depths[node] = depths[parents[node]] + 1; node < leaves {
			counts[depths[node]]++
		}
	}
	// Codes that are too long move up in pairs (T.81, figure K.3).
	for length := len(counts) - 1; length > 16; length-- {
		for counts[length] > 0 {
			shorter := length - 2
			for counts[shorter] == 0 {
				shorter--
			}
			counts[length] -= 2
			counts[length-1]++
			counts[shorter+1] += 2
			counts[shorter]--
		}
	}
	return counts[1:17]
}

// write turns the band's tokens into bytes, with a zero after each 0xff.
func (b *band) write(codes *[4 * 256]code) {
	out := make([]byte, 0, len(b.tokens))
	var pending uint64
	var count uint32
	stuffed := func(v byte) {
		if out = append(out, v); v == 0xff {
			out = append(out, 0)
		}
	}
	for _, token := range b.tokens {
		c := codes[token>>16&1023]
		pending = pending<<(c.length&63) | uint64(c.bits|token&0xffff)
		if count += c.length; count < 32 {
			continue
		}
		count -= 32
		word := uint32(pending >> (count & 63))
		if hasFF := word&0x80808080&^(word+0x01010101) != 0; !hasFF {
			out = binary.BigEndian.AppendUint32(out, word)
			continue
		}
		for shift := 24; shift >= 0; shift -= 8 {
			stuffed(byte(word >> shift))
		}
	}
	for pending, count = pending<<7|0x7f, count+7; count >= 8; count -= 8 {
		stuffed(byte(pending >> (count - 8)))
	}
	spareTokens.Put(new(b.tokens))
	b.tokens, b.coded = nil, out
}
