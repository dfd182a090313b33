// Package resample scales planes of 8-bit samples with a separable filter.
//
// Each result row is made on its own: the source rows around it are blended, and
// that one row is then filtered along its length. So no picture of in-between size is kept.
package resample

import (
	"math"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
)

// A Plane is a rectangle of pixels, each of Channels bytes.
type Plane struct {
	Pix                             []byte
	Stride, Width, Height, Channels int
}

// Row returns the bytes of one row.
func (p Plane) Row(y int) []byte { return p.Pix[y*p.Stride:][:p.Width*p.Channels] }

// A Filter is a way of weighting the samples around a point. Its value is its radius.
type Filter int

// The filters.
const (
	Triangle Filter = 1
	Lanczos  Filter = 3
)

func (f Filter) weight(x float64) float64 {
	switch x = math.Abs(x); {
	case x >= float64(f):
		return 0
	case f == Triangle || x == 0:
		return 1 - x
	}
	x *= math.Pi
	return 3 * math.Sin(x) * math.Sin(x/3) / (x * x)
}

const (
	// weightBits leaves room in 16 bits for Lanczos weights above one.
	weightBits = 14
	// lanes is how many weights the vector code takes in one step.
	lanes = 8
)

// An axis holds, for each result position, the first source position that counts and the weights from there on.
type axis struct {
	starts, counts []int32
	// weights has taps entries for each position, padded with zeros. taps is a multiple of lanes.
	weights []int16
	taps    int
	// same marks an axis that is not scaled.
	same bool
}

func newAxis(size int, extent float64, filter Filter) axis {
	step := extent / float64(size)
	stretch := max(step, 1)
	radius, last := float64(filter)*stretch, int(math.Ceil(extent))-1
	a := axis{starts: make([]int32, size), counts: make([]int32, size), same: step == 1}
	a.taps = (min(int(math.Ceil(2*radius)), last+1) + lanes - 1) / lanes * lanes
	a.weights = make([]int16, size*a.taps)
	exact := make([]float64, a.taps)
	for i := range size {
		centre := (float64(i)+0.5)*step - 0.5
		first := int(math.Floor(centre-radius)) + 1
		// With a whole step, all positions away from the edges have the same weights.
		if whole := int(step); float64(whole) == step && i > 0 && first >= whole && first+a.taps <= last {
			copy(a.weights[i*a.taps:], a.weights[(i-1)*a.taps:i*a.taps])
			a.starts[i], a.counts[i] = int32(first), a.counts[i-1]
			continue
		}
		start, count, total := min(max(first, 0), last), 0, 0.0
		clear(exact)
		for at := first; float64(at) < centre+radius; at++ {
			// The edge sample stands in for those beyond it.
			w, tap := filter.weight((float64(at)-centre)/stretch), min(min(max(at, 0), last)-start, a.taps-1)
			exact[tap], total, count = exact[tap]+w, total+w, tap+1
		}
		// Rounding the running sum makes the weights add up to exactly one, however small each is.
		sum, given := 0.0, 0
		for tap, w := range exact[:count] {
			sum += w
			due := int(math.Round(sum / total * (1 << weightBits)))
			a.weights[i*a.taps+tap], given = int16(due-given), due
		}
		a.starts[i], a.counts[i] = int32(start), int32(count)
	}
	return a
}

// A Scaler holds the weights for one change of size.
type Scaler struct{ across, down axis }

// New returns a Scaler to the given size. The source's size may end in a fraction
// of its last sample, as subsampled chroma does in a picture of odd size.
func New(width, height int, sourceWidth, sourceHeight float64, filter Filter) *Scaler {
	return &Scaler{newAxis(width, sourceWidth, filter), newAxis(height, sourceHeight, filter)}
}

// Scale fills dst from src, on all cores.
func (s *Scaler) Scale(dst, src Plane) {
	bands.Rows(dst.Height, max(dst.Width, src.Width), func(from, to int) {
		rows := s.Rows()
		for y := from; y < to; y++ {
			rows.Scale(dst.Row(y), src, y)
		}
	})
}

// Rows makes single rows of a result, for one goroutine.
type Rows struct {
	scaler  *Scaler
	blended []byte
}

// Rows returns a new Rows.
func (s *Scaler) Rows() *Rows { return &Rows{scaler: s} }

// Scale fills dst with row y of the scaled src, which has one channel or four.
func (r *Rows) Scale(dst []byte, src Plane, y int) {
	across, down := &r.scaler.across, &r.scaler.down
	// The margin is what the zero weights at the end of a row are multiplied with.
	if size := (src.Width + across.taps) * src.Channels; len(r.blended) < size {
		r.blended = make([]byte, size)
	}
	row := r.blended[:src.Width*src.Channels]
	if across.same {
		row = dst
	}
	if down.same {
		copy(row, src.Row(y))
	} else {
		blend(row, src.Pix[int(down.starts[y])*src.Stride:], src.Stride, down.weights[y*down.taps:][:down.counts[y]])
	}
	if !across.same {
		convolve(dst, r.blended, src.Channels, across)
	}
}

func sample(sum int32) byte { return byte(max(0, min((sum+1<<(weightBits-1))>>weightBits, 255))) }

// blendPortable sets dst to the weighted sum of the rows that begin src.
func blendPortable(dst, src []byte, stride int, weights []int16) {
	var buffer [256]int32
	for at := 0; at < len(dst); at += len(buffer) {
		sums := buffer[:min(len(buffer), len(dst)-at)]
		clear(sums)
		for tap, w := range weights {
			for i, s := range src[tap*stride+at:][:len(sums)] {
				sums[i] += int32(w) * int32(s)
			}
		}
		for i, sum := range sums {
			dst[at+i] = sample(sum)
		}
	}
}

// convolvePortable filters a row along its length, from the result's pixel first onward.
func convolvePortable(dst, src []byte, channels int, a *axis, first int) {
	for x := first; x < len(a.starts); x++ {
		weights, window := a.weights[x*a.taps:][:a.counts[x]], src[int(a.starts[x])*channels:]
		for c := range channels {
			var sum int32
			for tap, w := range weights {
				sum += int32(w) * int32(window[tap*channels+c])
			}
			dst[x*channels+c] = sample(sum)
		}
	}
}
