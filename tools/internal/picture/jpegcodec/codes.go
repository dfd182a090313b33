package jpegcodec

import (
	"bytes"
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

// write turns the band's tokens into bytes. Storing a whole word for each token, of which
// the next overwrites the unfinished part, spares a branch that cannot be predicted.
func (b *band) write(codes *[4 * 256]code) {
	const batch = 1024 // a token takes less than four bytes
	var buffer [4*batch + 8]byte
	var pending uint64
	var count uint32
	b.coded = make([]byte, 0, len(b.tokens))
	for tokens := range slices.Chunk(b.tokens, batch) {
		var n uint32
		for _, token := range tokens {
			c := codes[token>>16&1023]
			pending, count = pending<<(c.length&63)|uint64(c.bits|token&0xffff), count+c.length
			binary.BigEndian.PutUint64(buffer[n%(4*batch):], pending<<(-count&63))
			n, count = n+count/8, count%8
		}
		b.coded = appendStuffed(b.coded, buffer[:n])
	}
	if count > 0 {
		b.coded = appendStuffed(b.coded, []byte{byte(pending<<(8-count)) | 0xff>>count})
	}
	spareTokens.Put(new(b.tokens))
	b.tokens = nil
}

// appendStuffed puts a zero after each 0xff, which would otherwise begin a marker.
func appendStuffed(out, data []byte) []byte {
	for {
		end := bytes.IndexByte(data, 0xff) + 1
		if end == 0 {
			return append(out, data...)
		}
		out, data = append(append(out, data[:end]...), 0), data[end:]
	}
}
