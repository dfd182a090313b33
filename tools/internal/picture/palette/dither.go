package palette

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
)

// An index finds the nearest of some colours. Each colour lists the others, closest first.
type index struct {
	colours    []colour
	neighbours [][]neighbour
}

type neighbour struct{ at, distance int32 }

// distance is squared.
func distance(a, b *colour) int32 {
	red, green, blue, alpha := a[0]-b[0], a[1]-b[1], a[2]-b[2], a[3]-b[3]
	return red*red + green*green + blue*blue + 3*alpha*alpha
}

func newIndex(colours []colour) *index {
	p := &index{colours: colours}
	for i := range colours {
		others := make([]neighbour, len(colours))
		for j := range colours {
			others[j] = neighbour{int32(j), distance(&colours[i], &colours[j])}
		}
		slices.SortFunc(others, func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
		p.neighbours = append(p.neighbours, others)
	}
	return p
}

// nearest starts from a guess. No colour that is over twice as far from the guess as c is can be closer to c.
func (p *index) nearest(c colour, guess int) (best int, least int32) {
	best, least = guess, distance(&c, &p.colours[guess])
	reach := 4 * least
	for _, other := range p.neighbours[guess][1:] {
		if other.distance >= reach {
			break
		}
		if d := distance(&c, &p.colours[other.at]); d < least {
			best, least = int(other.at), d
		}
	}
	return best, least
}

func dither(img *image.NRGBA, p *index) *image.Paletted {
	// A pixel this close to a palette colour takes it and passes no error on, which keeps flat areas flat.
	const closeEnough, rowsInBand = 3, 256
	out, width := image.NewPaletted(img.Rect, nil), img.Rect.Dx()
	for _, c := range p.colours {
		straight := func(v int32) uint8 { return uint8(min((v*255+c[3]/2)/max(c[3], 1), 255)) }
		out.Palette = append(out.Palette, color.NRGBA{straight(c[0]), straight(c[1]), straight(c[2]), uint8(c[3])})
	}
	bands.Each(img.Rect.Dy(), rowsInBand, func(from, to int) {
		// The errors are in sixteenths, with a spare column at each side. Alpha is not dithered: it would fray edges.
		here, below, chosen := make([][3]int32, width+2), make([][3]int32, width+2), 0
		for y := from; y < to; y++ {
			for x := range width {
				c := colourOf(img.Pix[y*img.Stride+4*x:])
				if distance(&c, &p.colours[chosen]) > closeEnough {
					for i, carried := range here[x+1] {
						c[i] = max(0, min(c[i]+(carried+8)>>4, c[3]))
					}
					chosen, _ = p.nearest(c, chosen)
					for i := range 3 {
						// An error is capped, since a colour that the palette lacks would smear across its neighbours.
						e := max(-24, min(c[i]-p.colours[chosen][i], 24))
						here[x+2][i] += 7 * e
						below[x][i] += 3 * e
						below[x+1][i] += 5 * e
						below[x+2][i] += e
					}
				}
				out.Pix[y*out.Stride+x] = byte(chosen)
			}
			here, below = below, here
			clear(below)
		}
	})
	return out
}
