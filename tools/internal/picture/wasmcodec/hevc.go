package wasmcodec

import (
	"bytes"
	"cmp"
	"image"

	"github.com/glovebox-mcp/glovebox/tools"
)

// HasHEVC reports whether this build has the decoder.
const HasHEVC = hevcLinked

var hevcDecoder codec

// HEVCDecoder is the need of [DecodeHEVC].
func HEVCDecoder() tools.Need { return hevcDecoder.need("heic-decoder", heifModule) }

// DecodeHEVC decodes a HEIF file that holds one picture of the given size, and returns its samples
// as they were coded, reduced to 8 bits. It may be called from several goroutines.
func DecodeHEVC(file []byte, size image.Point) (*image.YCbCr, error) {
	const width, height, colourSpace, chroma, premultiplied = 0, 4, 8, 12, 16
	const monochrome, chroma420, chroma422 = 0, 1, 2
	// libheif makes rows at least 64 samples long, and aligns them.
	stride := func(samples int) int { return (max(samples, 64) + 15) &^ 15 }
	in := hevcDecoder.start(2*len(file) + 16*stride(size.X)*size.Y)
	defer in.close()
	data, fields, pixels := in.put(file), in.alloc(premultiplied+4), in.alloc(3*stride(size.X)*size.Y)
	decoded := in.call("decode", data, len(file), 0, fields+width, fields+height, fields+colourSpace, fields+chroma, fields+premultiplied, pixels)
	if decoded == 0 || image.Pt(in.number(fields+width), in.number(fields+height)) != size {
		return nil, cmp.Or(in.err, errRefused)
	}
	ratio, layout := image.YCbCrSubsampleRatio444, in.number(fields+chroma)
	switch layout {
	case chroma420:
		ratio = image.YCbCrSubsampleRatio420
	case chroma422:
		ratio = image.YCbCrSubsampleRatio422
	}
	img := image.NewYCbCr(image.Rectangle{Max: size}, ratio)
	take := func(plane []byte, samples int) {
		for ; len(plane) > 0; plane, pixels = plane[samples:], pixels+stride(samples) {
			copy(plane[:samples], in.memory[pixels:])
		}
	}
	take(img.Y, img.YStride)
	if layout == monochrome {
		img.Cb = bytes.Repeat([]byte{128}, len(img.Cb))
		img.Cr = img.Cb
		return img, nil
	}
	take(img.Cb, img.CStride)
	take(img.Cr, img.CStride)
	return img, nil
}
