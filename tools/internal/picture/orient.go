package picture

import (
	"image"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
)

// An Orientation is one of the eight ways to turn and mirror a picture, numbered as in EXIF.
type Orientation int

// The orientations that are not turns. [Turn] gives the others.
const (
	Upright        Orientation = 1
	FlipHorizontal Orientation = 2
	FlipVertical   Orientation = 4
)

// Turn is a clockwise turn by a multiple of 90 degrees.
func Turn(degrees int) Orientation { return [...]Orientation{1, 6, 3, 8}[degrees/90&3] }

// steps spells o as a transposition followed by mirrorings.
func (o Orientation) steps() (transpose, mirrorX, mirrorY bool) {
	return o > 4, o == 2 || o == 3 || o == 6 || o == 7, o == 3 || o == 4 || o == 7 || o == 8
}

// Then is o followed by next.
func (o Orientation) Then(next Orientation) Orientation {
	transpose, x, y := o.steps()
	nextTranspose, nextX, nextY := next.steps()
	if nextTranspose {
		x, y = y, x
	}
	for both := Upright; ; both++ {
		if t, bx, by := both.steps(); t == (transpose != nextTranspose) && bx == (x != nextX) && by == (y != nextY) {
			return both
		}
	}
}

// Size is that of a picture after o is applied to it.
func (o Orientation) Size(width, height int) (int, int) {
	if o > 4 {
		return height, width
	}
	return width, height
}

// Apply returns the picture turned and mirrored.
func (o Orientation) Apply(img image.Image) image.Image {
	if o == Upright {
		return img
	}
	width, height := o.Size(img.Bounds().Dx(), img.Bounds().Dy())
	bounds := image.Rect(0, 0, width, height)
	switch src := normal(img).(type) {
	case *image.Gray:
		dst := image.NewGray(bounds)
		reorient[[1]byte](o, grayPlane(dst), grayPlane(src))
		return dst
	case *image.YCbCr:
		// Mirrored, the chroma of an odd row or column would cover the wrong pair of pixels.
		if src.SubsampleRatio != image.YCbCrSubsampleRatio420 || width%2 != 0 || height%2 != 0 {
			src = withFullChroma(src)
		}
		dst := image.NewYCbCr(bounds, src.SubsampleRatio)
		for i, from := range planes(src) {
			reorient[[1]byte](o, planes(dst)[i], from)
		}
		return dst
	default:
		dst := image.NewNRGBA(bounds)
		reorient[[4]byte](o, rgbaPlane(dst), rgbaPlane(NRGBA(src)))
		return dst
	}
}

// reorient works in square tiles, so that reading down a column stays within the processor's cache.
func reorient[Pixel [1]byte | [4]byte](o Orientation, dst, src plane) {
	const tile = 64
	var pixel Pixel
	size := len(pixel)
	transpose, mirrorX, mirrorY := o.steps()
	origin, across, down := 0, size, src.Stride
	if transpose {
		across, down = down, across
	}
	if mirrorX {
		origin, across = origin+(dst.Width-1)*across, -across
	}
	if mirrorY {
		origin, down = origin+(dst.Height-1)*down, -down
	}
	bands.Each(dst.Height, tile, func(top, bottom int) {
		for left := 0; left < dst.Width; left += tile {
			for y := top; y < bottom; y++ {
				row := dst.Pix[y*dst.Stride:][left*size : min(left+tile, dst.Width)*size]
				for i, at := 0, origin+y*down+left*across; i < len(row); i, at = i+size, at+across {
					if size == 1 {
						row[i] = src.Pix[at]
					} else {
						*(*[4]byte)(row[i:]) = [4]byte(src.Pix[at:])
					}
				}
			}
		}
	})
}
