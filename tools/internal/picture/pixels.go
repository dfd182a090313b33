package picture

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
	"github.com/glovebox-mcp/glovebox/tools/internal/picture/resample"
)

type plane = resample.Plane

func grayPlane(img *image.Gray) plane {
	return plane{Pix: img.Pix, Stride: img.Stride, Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: 1}
}

func rgbaPlane(img *image.NRGBA) plane {
	return plane{Pix: img.Pix, Stride: img.Stride, Width: img.Rect.Dx(), Height: img.Rect.Dy(), Channels: 4}
}

// chromaSteps is how many pixels, across and down, share one chroma sample.
func chromaSteps(ratio image.YCbCrSubsampleRatio) (across, down int) {
	steps := [...][2]int{
		image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio422: {2, 1}, image.YCbCrSubsampleRatio420: {2, 2},
		image.YCbCrSubsampleRatio440: {1, 2}, image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
	}[ratio]
	return steps[0], steps[1]
}

func planes(img *image.YCbCr) [3]plane {
	across, down := chromaSteps(img.SubsampleRatio)
	luma := grayPlane(&image.Gray{Pix: img.Y, Stride: img.YStride, Rect: img.Rect})
	blue := plane{Pix: img.Cb, Stride: img.CStride, Width: (luma.Width + across - 1) / across, Height: (luma.Height + down - 1) / down, Channels: 1}
	red := blue
	red.Pix = img.Cr
	return [3]plane{luma, blue, red}
}

// normal returns the picture as one of this package's three types, at the origin. It copies only if it must.
func normal(img image.Image) image.Image {
	bounds := image.Rectangle{Max: img.Bounds().Size()}
	switch src := img.(type) {
	case *image.Gray:
		return &image.Gray{Pix: src.Pix, Stride: src.Stride, Rect: bounds}
	case *image.Gray16:
		dst := image.NewGray(bounds)
		narrow(grayPlane(dst), src.Pix, src.Stride)
		return dst
	case *image.YCbCr:
		if across, down := chromaSteps(src.SubsampleRatio); src.Rect.Min.X%across == 0 && src.Rect.Min.Y%down == 0 {
			moved := *src
			moved.Rect = bounds
			return &moved
		}
	}
	return NRGBA(img)
}

// NRGBA returns the picture in that form, at the origin. The result may share its pixels with img.
func NRGBA(img image.Image) *image.NRGBA {
	bounds := image.Rectangle{Max: img.Bounds().Size()}
	switch src := img.(type) {
	case *image.NRGBA:
		return &image.NRGBA{Pix: src.Pix, Stride: src.Stride, Rect: bounds}
	case *image.RGBA:
		view := &image.NRGBA{Pix: src.Pix, Stride: src.Stride, Rect: bounds}
		if Opaque(view) {
			return view
		}
		return mapRows(view, unpremultiply)
	case *image.YCbCr:
		if src.Rect.Min == (image.Point{}) {
			return videoToNRGBA(src, videoColours{})
		}
	}
	dst := image.NewNRGBA(bounds)
	switch src := img.(type) {
	case *image.NRGBA64:
		narrow(rgbaPlane(dst), src.Pix, src.Stride)
	case *image.RGBA64:
		narrow(rgbaPlane(dst), src.Pix, src.Stride)
		unpremultiply(dst.Pix, dst.Pix)
	case *image.Gray:
		expand(dst, src.Pix, src.Stride, func(i int) color.Color { return color.Gray{Y: uint8(i)} })
	case *image.Paletted:
		expand(dst, src.Pix, src.Stride, func(i int) color.Color { return src.Palette[min(i, len(src.Palette)-1)] })
	default:
		draw.Draw(dst, bounds, img, img.Bounds().Min, draw.Src)
	}
	return dst
}

// narrow rounds big-endian samples of 16 bits to 8.
func narrow(dst plane, pix []byte, stride int) {
	bands.Rows(dst.Height, dst.Width, func(from, to int) {
		for y := from; y < to; y++ {
			row, wide := dst.Row(y), pix[y*stride:]
			for i := range row {
				row[i] = uint8((int(wide[2*i])<<8 | int(wide[2*i+1]) + 128) / 257)
			}
		}
	})
}

// expand looks each byte up in a palette.
func expand(dst *image.NRGBA, pix []byte, stride int, palette func(int) color.Color) {
	var table [256][4]byte
	for i := range table {
		c := color.NRGBAModel.Convert(palette(i)).(color.NRGBA)
		table[i] = [4]byte{c.R, c.G, c.B, c.A}
	}
	out := rgbaPlane(dst)
	bands.Rows(out.Height, out.Width, func(from, to int) {
		for y := from; y < to; y++ {
			row := out.Row(y)
			for x, index := range pix[y*stride:][:out.Width] {
				*(*[4]byte)(row[4*x:]) = table[index]
			}
		}
	})
}

// mapRows makes a new picture, each row of it from that row of src.
func mapRows(src *image.NRGBA, convert func(dst, src []byte)) *image.NRGBA {
	dst := image.NewNRGBA(src.Rect)
	eachRow(rgbaPlane(dst), rgbaPlane(src), convert)
	return dst
}

func eachRow(dst, src plane, convert func(dst, src []byte)) {
	bands.Rows(dst.Height, dst.Width, func(from, to int) {
		for y := from; y < to; y++ {
			convert(dst.Row(y), src.Row(y))
		}
	})
}

func premultiply(dst, src []byte) {
	for i := 0; i+4 <= len(src); i += 4 {
		p := [4]byte(src[i:])
		a := uint32(p[3])
		*(*[4]byte)(dst[i:]) = [4]byte{uint8((uint32(p[0])*a + 127) / 255), uint8((uint32(p[1])*a + 127) / 255), uint8((uint32(p[2])*a + 127) / 255), p[3]}
	}
}

func unpremultiply(dst, src []byte) {
	for i := 0; i+4 <= len(src); i += 4 {
		p := [4]byte(src[i:])
		if a := uint32(p[3]); a == 0 {
			p = [4]byte{}
		} else if a < 255 {
			for c := range 3 {
				p[c] = uint8(min((uint32(p[c])*255+a/2)/a, 255))
			}
		}
		*(*[4]byte)(dst[i:]) = p
	}
}

func setAlpha(img *image.NRGBA, alpha *image.Gray) {
	eachRow(rgbaPlane(img), grayPlane(alpha), func(dst, src []byte) {
		for x, a := range src {
			dst[4*x+3] = a
		}
	})
}

// Opaque reports whether no pixel is at all transparent.
func Opaque(img image.Image) bool {
	switch src := img.(type) {
	case *image.RGBA:
		return Opaque((*image.NRGBA)(src))
	case *image.NRGBA:
		for y, pixels := 0, rgbaPlane(src); y < pixels.Height && pixels.Width > 0; y++ {
			if !opaqueRow(pixels.Row(y)) {
				return false
			}
		}
		return true
	case interface{ Opaque() bool }:
		return src.Opaque()
	}
	return Opaque(NRGBA(img))
}

// opaqueRow looks at eight pixels at a time, where the standard library looks at one.
func opaqueRow(row []byte) bool {
	order, all := binary.LittleEndian, ^uint64(0)
	for ; len(row) >= 32; row = row[32:] {
		all &= order.Uint64(row) & order.Uint64(row[8:]) & order.Uint64(row[16:]) & order.Uint64(row[24:])
	}
	for ; len(row) >= 4; row = row[4:] {
		all &= uint64(row[3])<<24 | 0xff<<56
	}
	return byte(all>>24&(all>>56)) == 0xff
}

// Flatten lays the picture over an opaque background.
func Flatten(img image.Image, background color.Color) image.Image {
	if Opaque(img) {
		return img
	}
	c := color.NRGBAModel.Convert(background).(color.NRGBA)
	matte := [3]uint32{uint32(c.R), uint32(c.G), uint32(c.B)}
	return mapRows(NRGBA(img), func(dst, src []byte) {
		for i := 0; i < len(src); i += 4 {
			a := uint32(src[i+3])
			for c, behind := range matte {
				dst[i+c] = uint8((uint32(src[i+c])*a + behind*(255-a) + 127) / 255)
			}
			dst[i+3] = 255
		}
	})
}

// Crop returns the part of the picture inside box. It may share its pixels with img.
func Crop(img image.Image, box image.Rectangle) image.Image {
	switch src := normal(img).(type) {
	case *image.Gray:
		return normal(src.SubImage(box))
	case *image.YCbCr:
		if across, down := chromaSteps(src.SubsampleRatio); box.Min.X%across != 0 || box.Min.Y%down != 0 {
			src = withFullChroma(src)
		}
		return normal(src.SubImage(box))
	default:
		return normal(NRGBA(src).SubImage(box))
	}
}
