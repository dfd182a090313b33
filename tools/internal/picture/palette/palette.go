// Package palette reduces a picture to at most 256 colours.
//
// The colours are split into boxes by their variance, the boxes' means are refined
// by k-means, and the pixels are mapped to them with Floyd-Steinberg dithering.
package palette

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
)

// A colour is premultiplied RGBA, so that differences count for as much as they show.
type colour [4]int32

func colourOf(p []byte) colour {
	a := int32(p[3])
	return colour{(int32(p[0])*a + 127) / 255, (int32(p[1])*a + 127) / 255, (int32(p[2])*a + 127) / 255, a}
}

// Exact returns the picture in its own colours, or nil if it has more than limit of them.
func Exact(img *image.NRGBA, limit int) *image.Paletted {
	width, indexes := img.Rect.Dx(), map[[4]byte]byte{}
	out := &image.Paletted{Stride: width, Rect: img.Rect}
	for y := range img.Rect.Dy() {
		row, index := img.Pix[y*img.Stride:], byte(0)
		for x := range width {
			if p := [4]byte(row[4*x:]); x == 0 || p != [4]byte(row[4*x-4:]) {
				var known bool
				if index, known = indexes[p]; !known {
					if len(indexes) == limit {
						return nil
					}
					index = byte(len(indexes))
					indexes[p], out.Palette = index, append(out.Palette, color.NRGBA{p[0], p[1], p[2], p[3]})
				}
			}
			out.Pix = append(out.Pix, index)
		}
	}
	return out
}

// Reduce returns the picture, which starts at the origin, in at most limit colours.
func Reduce(img *image.NRGBA, limit int) *image.Paletted {
	if exact := Exact(img, limit); exact != nil {
		return exact
	}
	samples := histogram(img)
	colours := divide(samples, limit)
	for range 3 {
		colours = refine(colours, samples)
	}
	return dither(img, newIndex(colours))
}

// A sample stands for count pixels of much the same colour.
type sample struct {
	colour colour
	count  float64
}

// A total is a running sum of samples.
type total struct {
	sums  [4]float64
	count float64
}

func (t *total) add(s sample) {
	for c, v := range s.colour {
		t.sums[c] += float64(v) * s.count
	}
	t.count += s.count
}

func (t *total) mean() (mean colour) {
	for c, sum := range t.sums {
		mean[c] = int32(sum/t.count + 0.5)
	}
	return mean
}

// histogram looks at about a million pixels at most, and gathers them in bins of six bits for each channel.
func histogram(img *image.NRGBA) (samples []sample) {
	width, area := img.Rect.Dx(), img.Rect.Dx()*img.Rect.Dy()
	bins, step := map[int32]*total{}, 1+area>>20
	for start := 0; start < area; start += step {
		// The offset varies, so that a regular pattern cannot hide between the steps.
		i := min(start+int(uint32(start)*2654435761>>16)%step, area-1)
		c := colourOf(img.Pix[i/width*img.Stride+i%width*4:])
		key := c[0]>>2<<19 | c[1]>>2<<13 | c[2]>>2<<7 | (c[3]+3)>>2
		if bins[key] == nil {
			bins[key] = new(total)
		}
		bins[key].add(sample{c, 1})
	}
	for _, key := range slices.Sorted(maps.Keys(bins)) {
		// The power gives a small patch of a distinct colour a say against a large plain background.
		samples = append(samples, sample{bins[key].mean(), math.Pow(bins[key].count, 0.8)})
	}
	return samples
}

// A box is a set of samples. They vary most, by spread, in the channel widest.
type box struct {
	samples []sample
	total   total
	widest  int
	spread  float64
}

func newBox(samples []sample) box {
	b := box{samples: samples}
	var squares [4]float64
	for _, s := range samples {
		b.total.add(s)
		for c, v := range s.colour {
			squares[c] += float64(v*v) * s.count
		}
	}
	for c, sum := range b.total.sums {
		if spread := squares[c] - sum*sum/b.total.count; spread > b.spread {
			b.widest, b.spread = c, spread
		}
	}
	return b
}

// divide splits the most varied box at its mean, until there are enough, and returns their means.
func divide(samples []sample, limit int) (means []colour) {
	for boxes := []box{newBox(samples)}; ; {
		slices.SortFunc(boxes, func(a, b box) int { return cmp.Compare(b.spread, a.spread) })
		b, below := boxes[0], 0
		for i, s := range b.samples {
			if float64(s.colour[b.widest])*b.total.count < b.total.sums[b.widest] {
				b.samples[i], b.samples[below] = b.samples[below], s
				below++
			}
		}
		if len(boxes) == limit || below == 0 || below == len(b.samples) {
			for _, b := range boxes {
				means = append(means, b.total.mean())
			}
			return means
		}
		boxes = append(boxes[1:], newBox(b.samples[:below]), newBox(b.samples[below:]))
	}
}

// refine moves each colour to the mean of the samples nearest to it.
func refine(colours []colour, samples []sample) (means []colour) {
	palette, totals, nearest := newIndex(colours), make([]total, len(colours)), 0
	for _, s := range samples {
		nearest, _ = palette.nearest(s.colour, nearest)
		totals[nearest].add(s)
	}
	for _, t := range totals {
		if t.count == 0 {
			continue
		}
		// What is all but clear, or all but opaque, must be wholly so.
		mean := t.mean()
		if mean[3] < 4 {
			mean = colour{}
		} else if mean[3] > 251 {
			mean[3] = 255
		}
		means = append(means, mean)
	}
	return means
}
