package wasmcodec

import (
	_ "embed"
	"image"

	"github.com/glovebox-mcp/glovebox/tools"
)

var (
	//go:embed webp/webp.wasm.gz
	webpModule  string
	webpEncoder codec
)

// WebPEncoder is the need of [EncodeWebP].
func WebPEncoder() tools.Need { return webpEncoder.need("webp-encoder", webpModule) }

// EncodeWebP writes a WebP file. A lossless one ignores quality.
func EncodeWebP(img *image.NRGBA, quality int, lossless bool) ([]byte, error) {
	const rgba = 0
	size := img.Rect.Size()
	method, exact, bytesPerPixel := 2, 0, 12
	if lossless {
		// Quality then means effort.
		quality, method, exact, bytesPerPixel = 50, 3, 1, 32
	}
	in := webpEncoder.start(bytesPerPixel * size.X * size.Y)
	defer in.close()
	pixels, length := in.putPixels(img.Pix, img.Stride, size), in.alloc(4)
	return in.encoded("WebP", in.call("encode", pixels, size.X, size.Y, length, rgba, quality, method, exact, exact), length)
}
