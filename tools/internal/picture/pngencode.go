package picture

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"image"
	"image/color"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
	"github.com/glovebox-mcp/glovebox/tools/internal/picture/palette"
)

// PNG's colour types and row filters.
const (
	pngGray, pngRGB, pngPalette, pngRGBA         = 0, 2, 3, 6
	filterNone, filterSub, filterUp, filterPaeth = 0, 1, 2, 4
)

// EncodePNG writes a PNG without loss, at no more than 8 bits for each channel.
func EncodePNG(img image.Image) []byte {
	if gray, ok := normal(img).(*image.Gray); ok {
		src := grayPlane(gray)
		return pngImage{size: gray.Rect.Max, kind: pngGray, depth: 8, channels: 1, row: func(dst []byte, y int) { copy(dst, src.Row(y)) }}.encode()
	}
	colours := NRGBA(img)
	if exact := palette.Exact(colours, 256); exact != nil {
		return encodePalettedPNG(exact)
	}
	src := rgbaPlane(colours)
	if !colours.Opaque() {
		return pngImage{size: colours.Rect.Max, kind: pngRGBA, depth: 8, channels: 4, row: func(dst []byte, y int) { copy(dst, src.Row(y)) }}.encode()
	}
	return pngImage{size: colours.Rect.Max, kind: pngRGB, depth: 8, channels: 3, row: func(dst []byte, y int) {
		for row := src.Row(y); len(row) >= 4; row, dst = row[4:], dst[3:] {
			*(*[3]byte)(dst) = [3]byte(row)
		}
	}}.encode()
}

// encodeReducedPNG writes a PNG of at most that many colours.
func encodeReducedPNG(img image.Image, colours int) []byte {
	if _, gray := img.(*image.Gray); gray && colours == 256 {
		return EncodePNG(img)
	}
	return encodePalettedPNG(palette.Reduce(NRGBA(img), colours))
}

func encodePalettedPNG(img *image.Paletted) []byte {
	p := pngImage{size: img.Rect.Max, kind: pngPalette, depth: 1, channels: 1}
	for 1<<p.depth < len(img.Palette) {
		p.depth *= 2
	}
	var colours, alphas []byte
	for _, entry := range img.Palette {
		c := entry.(color.NRGBA)
		colours, alphas = append(colours, c.R, c.G, c.B), append(alphas, c.A)
	}
	if p.chunks = appendPNGChunk(nil, "PLTE", colours); bytes.Count(alphas, []byte{255}) < len(alphas) {
		p.chunks = appendPNGChunk(p.chunks, "tRNS", alphas)
	}
	p.row = func(dst []byte, y int) {
		clear(dst)
		for x, index := range img.Pix[y*img.Stride:][:p.size.X] {
			dst[x*p.depth>>3] |= index << (8 - p.depth - x*p.depth&7)
		}
	}
	return p.encode()
}

type pngImage struct {
	size                  image.Point
	kind, depth, channels int
	// chunks come between the header and the pixels.
	chunks []byte
	row    func(dst []byte, y int)
}

// encode compresses bands of rows side by side. Each ends on a whole byte, so together they are one deflate stream.
func (p pngImage) encode() []byte {
	const bytesInBand, level = 1 << 20, 6
	type band struct {
		packed bytes.Buffer
		sum    uint32
		size   int
	}
	rowSize := (p.size.X*p.channels*p.depth + 7) / 8
	rowsInBand := 1 + bytesInBand/rowSize
	all := make([]band, (p.size.Y+rowsInBand-1)/rowsInBand)
	packers := sync.Pool{New: func() any {
		packer, _ := flate.NewWriter(nil, level) // the level is valid
		return packer
	}}
	bands.Each(p.size.Y, rowsInBand, func(from, to int) {
		b, sum, packer := &all[from/rowsInBand], adler32.New(), packers.Get().(*flate.Writer)
		defer packers.Put(packer)
		packer.Reset(&b.packed)
		above, row, filtered := make([]byte, rowSize), make([]byte, rowSize), make([]byte, 1+rowSize)
		if from > 0 {
			p.row(above, from-1)
		}
		for y := from; y < to; y++ {
			p.row(row, y)
			p.filter(filtered, row, above)
			_, _ = packer.Write(filtered) // writing to memory cannot fail
			sum.Write(filtered)
			above, row = row, above
		}
		_ = packer.Flush()
		b.sum, b.size = sum.Sum32(), (to-from)*len(filtered)
	})
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(p.size.X)), uint32(p.size.Y))
	out := append(appendPNGChunk([]byte(pngSignature), "IHDR", append(header, byte(p.depth), byte(p.kind), 0, 0, 0)), p.chunks...)
	const zlibHeader, emptyLastBlock = "\x78\x9c", "\x03\x00"
	stream, sum := []byte(zlibHeader), uint32(1)
	for i := range all {
		stream, sum = append(stream, all[i].packed.Bytes()...), joinAdler(sum, all[i].sum, all[i].size)
		if i == len(all)-1 {
			stream = binary.BigEndian.AppendUint32(append(stream, emptyLastBlock...), sum)
		}
		out, stream, all[i] = appendPNGChunk(out, "IDAT", stream), stream[:0], band{}
	}
	return appendPNGChunk(out, "IEND", nil)
}

// joinAdler is the Adler-32 of two runs of bytes, from the sum of each and the size of the second.
func joinAdler(first, second uint32, size int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1
	return uint32((uint64(first>>16)+uint64(second>>16)+uint64(size)*carried)%modulus<<16 | (carried+uint64(second&0xffff))%modulus)
}

// filter writes the number of the filter that suits a sample of the row best, and then the row filtered by it.
func (p pngImage) filter(dst, row, above []byte) {
	step, out := p.channels, dst[1:]
	if p.kind == pngPalette {
		dst[0] = filterNone
		copy(out, row)
		return
	}
	var sub, up, both int
	for i := step; i < len(row); i += 7 {
		sub += abs(int(int8(row[i] - row[i-step])))
		up += abs(int(int8(row[i] - above[i])))
		both += abs(int(int8(row[i] - paeth(row[i-step], above[i], above[i-step]))))
	}
	switch min(sub, up, both) {
	case up:
		dst[0] = filterUp
		for i, v := range row {
			out[i] = v - above[i]
		}
	case sub:
		dst[0] = filterSub
		for i := copy(out, row[:step]); i < len(row); i++ {
			out[i] = row[i] - row[i-step]
		}
	default:
		dst[0] = filterPaeth
		for i := range step {
			out[i] = row[i] - above[i]
		}
		for i := step; i < len(row); i++ {
			out[i] = row[i] - paeth(row[i-step], above[i], above[i-step])
		}
	}
}

func abs(v int) int { return max(v, -v) }

// paeth picks, with masks because the choice is unpredictable, the neighbour closest to left + up - corner.
func paeth(left, up, corner byte) byte {
	a, b, c := int(left), int(up), int(corner)
	fromA, fromB, fromC := abs(b-c), abs(a-c), abs(a+b-2*c)
	a ^= (a ^ b) & ((fromB - fromA) >> 16)
	return byte(a ^ (a^c)&((fromC-min(fromA, fromB))>>16))
}
