package jpegcodec

import (
	"encoding/binary"
	"image"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
)

// fullChromaQuality is the quality from which chroma is not halved, as in libvips.
const fullChromaQuality = 90

// stepsFor scales the example tables of T.81 annex K as libjpeg does, so that a quality means what it does elsewhere.
func stepsFor(quality int) [2][64]uint16 {
	tables := [2][64]uint16{{
		16, 11, 10, 16, 24, 40, 51, 61, 12, 12, 14, 19, 26, 58, 60, 55, 14, 13, 16, 24, 40, 57, 69, 56, 14, 17, 22, 29, 51, 87, 80, 62,
		18, 22, 37, 56, 68, 109, 103, 77, 24, 35, 55, 64, 81, 104, 113, 92, 49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99,
	}, {
		17, 18, 24, 47, 99, 99, 99, 99, 18, 21, 26, 66, 99, 99, 99, 99, 24, 26, 56, 99, 99, 99, 99, 99, 47, 66, 99, 99, 99, 99, 99, 99,
		99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
	}}
	percent := 200 - 2*min(quality, 100)
	if quality < 50 {
		percent = 5000 / max(quality, 1)
	}
	for t := range tables {
		for i, step := range tables[t] {
			tables[t][i] = uint16(max(1, min((int(step)*percent+50)/100, 255)))
		}
	}
	return tables
}

type encoder struct {
	img           image.Image
	width, height int
	// A unit is span x span blocks of luma, and one of each chroma.
	components, span int
	columns          int
	steps            [2][64]uint16
	forward          [2]*transform
	// flat has the one coefficient of a block whose samples are all the same.
	flat [2][256]int16
	// reorder takes each byte of a set of positions in a block to those positions in coded order.
	reorder *[8][256]uint64
}

// A band is some rows of units between restart markers, which is what lets bands be coded side by side.
type band struct {
	// A token has its table and symbol in the high half, and the bits that follow the symbol's code in the low half.
	tokens     []uint32
	values     *[4096]uint32
	counts     [4 * 256]uint32
	predictors [3]int16
	coded      []byte
}

// Encode writes a baseline JPEG. img starts at the origin, has sides below 65,536, and is an
// *image.Gray, an opaque *image.NRGBA, or an *image.YCbCr with 4:4:4 or 4:2:0 chroma.
func Encode(img image.Image, quality int) []byte { return newEncoder(img, quality).encode() }

func newEncoder(img image.Image, quality int) *encoder {
	e := &encoder{img: img, width: img.Bounds().Dx(), height: img.Bounds().Dy(), components: 3, span: 2, steps: stepsFor(quality)}
	if _, gray := img.(*image.Gray); gray {
		e.components, e.span = 1, 1
	} else if quality >= fullChromaQuality && !isHalved(img) {
		e.span = 1
	}
	e.columns = ceilDiv(e.width, 8*e.span)
	return e
}

func (e *encoder) encode() []byte {
	e.forward = [2]*transform{newForward(&e.steps[0]), newForward(&e.steps[1])}
	e.flat, e.reorder = [2][256]int16{flatCoefficients(e.steps[0][0]), flatCoefficients(e.steps[1][0])}, reorderTable()
	rows, rowsInBand := ceilDiv(e.height, 8*e.span), 1+4096/(e.columns*e.span*e.span)
	all := make([]band, ceilDiv(rows, rowsInBand))
	bands.Each(rows, rowsInBand, func(from, to int) { e.tokenise(&all[from/rowsInBand], from, to) })

	var counts [4 * 256]uint32
	for i := range all {
		for symbol, n := range &all[i].counts {
			counts[symbol] += n
		}
	}
	var codes [4 * 256]code
	var tables []byte
	for t := range min(2*e.components, 4) {
		tables = fitCodes(append(tables, byte(t&1<<4|t>>1)), codes[256*t:][:256], counts[256*t:][:256])
	}
	bands.Each(len(all), 1, func(i, _ int) { all[i].write(&codes) })

	size := 0
	for i := range all {
		size += len(all[i].coded) + 2
	}
	out := e.appendHeader(make([]byte, 0, size+len(tables)+256), tables, rowsInBand*e.columns)
	for i := range all {
		out = append(append(out, all[i].coded...), 0xff, firstRestart+byte(i%8))
	}
	out[len(out)-1] = endOfImage
	return out
}

func isHalved(img image.Image) bool {
	planes, ok := img.(*image.YCbCr)
	return ok && planes.SubsampleRatio == image.YCbCrSubsampleRatio420
}

func (e *encoder) appendHeader(out, codeTables []byte, interval int) []byte {
	segment := func(marker byte, body ...byte) {
		out = append(binary.BigEndian.AppendUint16(append(out, 0xff, marker), uint16(2+len(body))), body...)
	}
	out = append(out, 0xff, startOfImage)
	segment(jfif, 'J', 'F', 'I', 'F', 0, 1, 1, 0, 0, 1, 0, 1, 0, 0)
	var steps []byte
	for t := range min(e.components, 2) {
		steps = append(steps, byte(t))
		for k := range 64 {
			steps = append(steps, byte(e.steps[t][zigzag[k]]))
		}
	}
	segment(quantisationTables, steps...)
	n := e.components
	frame := []byte{8, byte(e.height >> 8), byte(e.height), byte(e.width >> 8), byte(e.width), byte(n), 1, byte(0x11 * e.span), 0, 2, 0x11, 1, 3, 0x11, 1}
	segment(baselineFrame, frame[:6+3*n]...)
	segment(huffmanTables, codeTables...)
	segment(restartInterval, byte(interval>>8), byte(interval))
	segment(startOfScan, append([]byte{byte(n), 1, 0, 2, 0x11, 3, 0x11}[:1+2*n], 0, 63, 0)...)
	return out
}

// newStrip makes room for one row of units.
func (e *encoder) newStrip() (strip [3][]byte) {
	for c := range e.components {
		strip[c] = make([]byte, e.columns*64*e.span*e.span)
	}
	return strip
}

func (e *encoder) tokenise(b *band, from, to int) {
	side := 8 * e.span
	stride, strip := e.columns*side, e.newStrip()
	b.values = valueTable()
	if spare, ok := spareTokens.Get().(*[]uint32); ok {
		b.tokens = (*spare)[:0]
	} else {
		b.tokens = make([]uint32, 0, (to-from)*stride*side/4)
	}
	for y := from; y < to; y++ {
		e.fill(strip, stride, y*side)
		for x := range e.columns {
			for i := range e.span * e.span {
				e.addBlock(b, 0, strip[0][i/2*8*stride+x*side+i%2*8:], stride)
			}
			for c := 1; c < e.components; c++ {
				e.addBlock(b, c, strip[c][8*x:], stride)
			}
		}
	}
}

// fill copies one row of units into strip, repeating the picture's last row and column where the units overhang.
func (e *encoder) fill(strip [3][]byte, stride, top int) {
	pad := func(row []byte, width int) {
		for x := width; x < min(width+16, stride); x++ {
			row[x] = row[width-1]
		}
	}
	halved := isHalved(e.img)
	for dy := range 8 * e.span {
		y, at := min(top+dy, e.height-1), dy*stride
		chromaWidth, chromaAt := e.width, at
		switch img := e.img.(type) {
		case *image.Gray:
			copy(strip[0][at:], img.Pix[y*img.Stride:][:e.width])
		case *image.NRGBA:
			split(strip[0][at:], strip[1][at:], strip[2][at:], img.Pix[y*img.Stride:][:4*e.width])
		case *image.YCbCr:
			if halved {
				chromaWidth, chromaAt = (e.width+1)/2, dy/2*stride
			}
			copy(strip[0][at:], img.Y[y*img.YStride:][:e.width])
			copy(strip[1][chromaAt:], img.Cb[img.COffset(0, y):][:chromaWidth])
			copy(strip[2][chromaAt:], img.Cr[img.COffset(0, y):][:chromaWidth])
		}
		pad(strip[0][at:], e.width)
		for _, chroma := range strip[1:e.components] {
			if pad(chroma[chromaAt:], chromaWidth); dy%2 == 1 && e.span == 2 && !halved {
				halve(chroma[dy/2*stride:], chroma[at-stride:at], chroma[at:])
			}
		}
	}
}

// halve averages squares of four samples, eight bytes at a time. The rounding alternates, so that it adds no tint.
func halve(dst, upper, lower []byte) {
	const even = 0x00ff00ff00ff00ff
	for ; len(upper) >= 8 && len(lower) >= 8 && len(dst) >= 4; upper, lower, dst = upper[8:], lower[8:], dst[4:] {
		a, b := binary.LittleEndian.Uint64(upper), binary.LittleEndian.Uint64(lower)
		means := (a&even + a>>8&even + b&even + b>>8&even + 0x0002000100020001) >> 2 & even
		means = (means | means>>8) & 0x0000ffff0000ffff
		binary.LittleEndian.PutUint32(dst, uint32(means|means>>16))
	}
}
