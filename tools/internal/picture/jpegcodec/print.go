package jpegcodec

import (
	"image"
	"math"
	"math/bits"
	"slices"
	"sort"
)

// EncodeScan is [Encode] for a picture that may be a page of print. The usual steps are made for
// photographs, and are coarsest just where the edges of letters lie. If the picture is mostly paper,
// it gets more even ones, provided that they make it smaller with no more error than the quality implies.
func EncodeScan(img image.Image, quality int) []byte {
	e := newEncoder(img, quality)
	if sample, paper := e.sample(); paper {
		e.steps[0] = evenedSteps(e.steps[0], sample)
	}
	return e.encode()
}

// sample returns the exact coefficients of some blocks of luma, and whether most of their pixels are of one light shade.
func (e *encoder) sample() (blocks []block, paper bool) {
	const rows, columns, light, shade = 47, 11, 144, 32
	side := 8 * e.span
	stride, units := e.columns*side, ceilDiv(e.height, side)
	strip, exact := e.newStrip(), newForward((*[64]uint16)(slices.Repeat([]uint16{1}, 64)))
	var levels [256]int
	for row, count := 0, min(rows, units); row < count; row++ {
		e.fill(strip, stride, row*units/count*side)
		for step, x := 1+stride/8/columns, row; x < row+stride/8; x += step {
			samples := strip[0][row%e.span*8*stride+x%(stride/8)*8:]
			blocks = append(blocks, block{})
			forward(&blocks[len(blocks)-1], samples, stride, exact)
			for i := range 64 {
				levels[samples[i/8*stride+i%8]]++
			}
		}
	}
	for from, within := light, 0; from < 256 && !paper; from++ {
		if within += levels[from]; from-shade >= light {
			within -= levels[from-shade]
		}
		paper = within > 64*len(blocks)*6/10
	}
	return blocks, paper
}

// evenedSteps draws the steps three quarters of the way toward one value, the largest that adds no
// error. The step of a block's mean stays, since a coarser one would show as patches in the paper.
func evenedSteps(usual [64]uint16, sample []block) [64]uint16 {
	toward := func(value int) [64]uint16 {
		steps := usual
		for i := 1; i < 64; i++ {
			steps[i] = uint16(math.Round(math.Pow(float64(usual[i]), 0.25) * math.Pow(float64(value), 0.75)))
		}
		return steps
	}
	usualLoss, usualCost := trial(usual, sample)
	// Where grain is all that is lost, any step loses the same, so the search stops at the usual steps' upper quartile.
	largest := int(slices.Sorted(slices.Values(usual[:]))[48])
	evened := toward(max(1, sort.Search(largest, func(value int) bool {
		loss, _ := trial(toward(value+1), sample)
		return loss > usualLoss
	})))
	if _, cost := trial(evened, sample); cost >= usualCost {
		return usual
	}
	return evened
}

// trial returns the squared error of quantising the blocks, and roughly how many bits they then take.
func trial(steps [64]uint16, sample []block) (loss, cost int) {
	const symbolBits = 4
	for i := 1; i < 64; i++ {
		step, inverse := int(steps[i]), 1/float32(steps[i])
		for b := range sample {
			size := int(max(sample[b][i], -sample[b][i]))
			level := int(float32(size)*inverse + 0.5)
			loss += (size - level*step) * (size - level*step)
			cost += bits.Len(uint(level)) + symbolBits*min(level, 1)
		}
	}
	return loss, cost
}
