// Package jpegcodec reads and writes the common kinds of JPEG (ITU-T T.81) several times faster
// than image/jpeg, on all cores. It can decode at a reduced scale, and it fits its Huffman codes to each picture.
package jpegcodec

import (
	"encoding/binary"
	"math"
)

// A block holds the 64 coefficients of 8 x 8 samples, row by row.
type block [64]int16

// zigzag lists a block's positions in coded order. Its tail absorbs a run that overshoots in a damaged file.
const zigzag = "\x00\x01\x08\x10\x09\x02\x03\x0a\x11\x18\x20\x19\x12\x0b\x04\x05\x0c\x13\x1a\x21\x28\x30\x29\x22\x1b\x14\x0d\x06\x07\x0e\x15\x1c" +
	"\x23\x2a\x31\x38\x39\x32\x2b\x24\x1d\x16\x0f\x17\x1e\x25\x2c\x33\x3a\x3b\x34\x2d\x26\x1f\x27\x2e\x35\x3c\x3d\x36\x2f\x37\x3e\x3f" +
	"????????????????"

// A transform takes a block B to left * B * right. Spelling the cosine transform as
// two matrix products suits vector instructions, and lets one routine serve every scale.
type transform struct {
	left, right [64]float32
	// factors multiply the coefficients: before an inverse transform, and after a forward one.
	factors [64]float32
}

func cosine(position, frequency int) float32 {
	if frequency == 0 {
		return math.Sqrt2 / 4
	}
	return float32(math.Cos(float64((2*position+1)*frequency)*math.Pi/16) / 2)
}

// newInverse gives size x size samples, each the mean of those that it stands for.
func newInverse(steps *[64]uint16, size int) *transform {
	t, shrink := new(transform), 8/size
	for i, step := range steps {
		position, frequency := i/8, i%8
		t.left[position/shrink*8+frequency] += cosine(position, frequency) / float32(shrink)
		t.right[frequency*8+position/shrink] += cosine(position, frequency) / float32(shrink)
		t.factors[i] = float32(step)
	}
	return t
}

func newForward(steps *[64]uint16) *transform {
	t := new(transform)
	for i, step := range steps {
		t.left[i], t.right[i], t.factors[i] = cosine(i%8, i/8), cosine(i/8, i%8), 1/float32(step)
	}
	return t
}

// addRow adds weight times the first eight of row to sums.
func addRow(sums *[8]float32, weight float32, row []float32) {
	r := (*[8]float32)(row)
	sums[0], sums[1], sums[2], sums[3] = sums[0]+weight*r[0], sums[1]+weight*r[1], sums[2]+weight*r[2], sums[3]+weight*r[3]
	sums[4], sums[5], sums[6], sums[7] = sums[4]+weight*r[4], sums[5]+weight*r[5], sums[6]+weight*r[6], sums[7]+weight*r[7]
}

// apply computes the first rows of the product. Most coefficients are zero, and are passed over.
func (t *transform) apply(in *[64]float32, rows int) (out [8][8]float32) {
	for i := range 8 {
		var half [8]float32
		used := false
		for k, v := range in[8*i : 8*i+8] {
			if v != 0 {
				addRow(&half, v, t.right[8*k:])
				used = true
			}
		}
		for y := 0; used && y < rows; y++ {
			addRow(&out[y], t.left[8*y+i], half[:])
		}
	}
	return out
}

// inversePortable writes size rows of size samples, and clears the block.
func inversePortable(dst []byte, stride, size int, b *block, t *transform) {
	var in [64]float32
	for i, v := range b {
		in[i] = float32(v) * t.factors[i]
	}
	out := t.apply(&in, size)
	for y := range size {
		for x, v := range out[y][:size] {
			dst[y*stride+x] = byte(max(0, min(int32(v+128.5), 255)))
		}
	}
	*b = block{}
}

func (b *block) onlyMean() bool { return b[1]|b[8] == 0 && *(*[63]int16)(b[1:]) == [63]int16{} }

// inverseFlat is the inverse transform, at full size, of a block that has only its mean.
func inverseFlat(dst []byte, stride int, b *block, t *transform) {
	sample := max(0, min(int32(math.RoundToEven(float64(float32(b[0])*t.factors[0]/8)))+128, 255))
	for y := range 8 {
		binary.LittleEndian.PutUint64(dst[y*stride:], uint64(sample)*0x0101010101010101)
	}
	b[0] = 0
}

// forwardPortable quantises 8 x 8 samples, and returns a bit for each coefficient that is not zero.
func forwardPortable(b *block, src []byte, stride int, t *transform) (nonzero uint64) {
	var in [64]float32
	for i := range in {
		in[i] = float32(int(src[i/8*stride+i%8]) - 128)
	}
	out := t.apply(&in, 8)
	for i := range b {
		const bias = 4096 // makes the value positive, so that truncating rounds it
		if b[i] = int16(int32(out[i/8][i%8]*t.factors[i]+(bias+0.5)) - bias); b[i] != 0 {
			nonzero |= 1 << i
		}
	}
	return nonzero
}

// splitPortable converts a row of RGBA pixels to YCbCr, as JFIF defines it.
func splitPortable(luma, blue, red, pixels []byte) {
	for x := range len(pixels) / 4 {
		r, g, b := int32(pixels[4*x]), int32(pixels[4*x+1]), int32(pixels[4*x+2])
		luma[x] = byte((4899*r + 9617*g + 1868*b + 1<<13) >> 14)
		blue[x] = byte(min((-2765*r-5427*g+8192*b+257<<13)>>14, 255))
		red[x] = byte(min((8192*r-6860*g-1332*b+257<<13)>>14, 255))
	}
}
