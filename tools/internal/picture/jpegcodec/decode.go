package jpegcodec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
)

// ErrUncovered is returned for a file that image/jpeg should be given instead: one in RGB or CMYK, or laid out in a rare way.
var ErrUncovered = errors.New("not a common kind of JPEG")

var (
	errSegment = errors.New("a table or header is malformed")
	errPixels  = errors.New("its coded pixels are corrupt")
)

// The markers.
const (
	baselineFrame, extendedFrame, progressiveFrame, huffmanTables = 0xc0, 0xc1, 0xc2, 0xc4
	firstRestart, startOfImage, endOfImage, startOfScan           = 0xd0, 0xd8, 0xd9, 0xda
	quantisationTables, restartInterval, jfif, adobe              = 0xdb, 0xdd, 0xe0, 0xee
)

// maxScans bounds the passes over a progressive picture. Encoders write about ten.
const maxScans = 200

// A component is one of luma and the two chromas. A unit (T.81's MCU) has across x down of its blocks.
type component struct {
	id, table    byte
	across, down int
	// blocks holds rows of columns blocks: all of them for a progressive picture, and else a few rows, reused.
	blocks  []block
	columns int
	// scanned marks, for each coefficient, that a scan has brought it. complete, that one has brought its last bit.
	scanned, complete uint64
	// size is the side of a block in pix.
	size, stride int
	pix          []byte
	inverse      *transform

	dc, ac    *huffman
	predictor int32
}

// row returns one row of blocks.
func (c *component) row(y int) []block { return c.blocks[y*c.columns%len(c.blocks):][:c.columns] }

type decoder struct {
	bitReader
	width, height, shrink int
	// columns and rows count units.
	columns, rows int
	progressive   bool
	components    []*component
	ratio         image.YCbCrSubsampleRatio
	steps         [4][64]uint16
	tables        [2][4]*huffman
	interval      int
}

// Decode returns an *image.Gray or *image.YCbCr whose sides are the picture's divided by shrink,
// which is 1, 2, 4 or 8, and rounded up. The caller has checked that the picture is not too large.
func Decode(data []byte, shrink int) (image.Image, error) {
	d := &decoder{shrink: shrink}
	d.rest = data
	for scans := 0; scans <= maxScans; {
		marker, body, err := d.segment()
		switch {
		case err != nil || marker == endOfImage:
			return d.finishProgressive(err == nil)
		case marker == baselineFrame || marker == extendedFrame || marker == progressiveFrame:
			err = d.readFrame(body, marker == progressiveFrame)
		case marker == huffmanTables:
			err = d.readHuffman(body)
		case marker&0xf0 == 0xc0, marker == adobe && len(body) >= 12 && body[11] != 1 && bytes.HasPrefix(body, []byte("Adobe")):
			err = ErrUncovered
		case marker == quantisationTables:
			err = d.readSteps(body)
		case marker == restartInterval && len(body) == 2:
			d.interval = int(binary.BigEndian.Uint16(body))
		case marker == startOfScan:
			scans++
			if err = d.readScan(body); err == nil && !d.progressive {
				return d.image(), nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("it has far more scans than any encoder writes")
}

// segment returns the next marker and its content, passing over any stray bytes.
func (d *decoder) segment() (marker byte, body []byte, err error) {
	for marker < baselineFrame || marker == 0xff || marker >= firstRestart && marker <= startOfImage {
		at := bytes.IndexByte(d.rest, 0xff)
		if at < 0 || at+1 == len(d.rest) {
			return 0, nil, io.ErrUnexpectedEOF
		}
		marker, d.rest = d.rest[at+1], d.rest[at+1:]
	}
	if marker == endOfImage {
		return marker, nil, nil
	}
	if len(d.rest) < 3 || len(d.rest) <= int(binary.BigEndian.Uint16(d.rest[1:])) {
		return 0, nil, io.ErrUnexpectedEOF
	}
	end := 1 + max(2, int(binary.BigEndian.Uint16(d.rest[1:])))
	body, d.rest = d.rest[3:end], d.rest[end:]
	return marker, body, nil
}

func (d *decoder) readSteps(body []byte) error {
	for len(body) > 0 {
		size, table := 1+int(body[0]>>4), body[0]&15
		if size > 2 || table > 3 || len(body) <= 64*size {
			return errSegment
		}
		for i := range 64 {
			d.steps[table][zigzag[i]] = uint16(body[1+i*size])<<(8*size-8) | uint16(body[(i+1)*size])
		}
		body = body[1+64*size:]
	}
	return nil
}

func (d *decoder) readFrame(body []byte, progressive bool) error {
	if d.components != nil || len(body) < 6 || len(body) != 6+3*int(body[5]) {
		return errSegment
	}
	d.height, d.width, d.progressive = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:])), progressive
	for c := range slices.Chunk(body[6:], 3) {
		d.components = append(d.components, &component{id: c[0], across: int(c[1] >> 4), down: int(c[1] & 15), table: c[2] & 3, size: 8 / d.shrink})
	}
	switch {
	case body[0] != 8 || d.width == 0 || d.height == 0:
		return ErrUncovered
	case len(d.components) == 1:
		d.components[0].across, d.components[0].down = 1, 1
	case len(d.components) != 3 || body[6] == 'R' || body[10] != 0x11 || body[13] != 0x11:
		return ErrUncovered
	case body[7] == 0x22 && d.shrink > 1:
		// The chroma is halved already, so it is shrunk less.
		d.components[1].size, d.components[2].size = 16/d.shrink, 16/d.shrink
	default:
		var known bool
		d.ratio, known = map[byte]image.YCbCrSubsampleRatio{
			0x11: image.YCbCrSubsampleRatio444, 0x21: image.YCbCrSubsampleRatio422, 0x22: image.YCbCrSubsampleRatio420, 0x12: image.YCbCrSubsampleRatio440,
		}[body[7]]
		if !known {
			return ErrUncovered
		}
	}
	d.columns, d.rows = ceilDiv(d.width, 8*d.components[0].across), ceilDiv(d.height, 8*d.components[0].down)
	held := d.rows
	if !progressive {
		held = min(held, 2*d.batch())
	}
	for _, c := range d.components {
		c.columns = d.columns * c.across
		c.blocks, c.stride = make([]block, c.columns*c.down*held), c.columns*c.size+8
		c.pix = make([]byte, c.stride*d.rows*c.down*c.size)
	}
	return nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// batch is how many rows of units are worth handing to another core.
func (d *decoder) batch() int { return 1 + 1024/d.columns }

// render turns rows of units into samples.
func (d *decoder) render(from, to int) {
	for _, c := range d.components {
		for y := from * c.down; y < min(to, d.rows)*c.down; y++ {
			row, pix := c.row(y), c.pix[y*c.size*c.stride:]
			for x := range row {
				if c.size == 8 && row[x].onlyMean() {
					inverseFlat(pix[8*x:], c.stride, &row[x], c.inverse)
				} else {
					inverse(pix[x*c.size:], c.stride, c.size, &row[x], c.inverse)
				}
			}
		}
	}
}

// finishProgressive renders what the scans have brought. A file with no end mark must have brought everything.
func (d *decoder) finishProgressive(marked bool) (image.Image, error) {
	if d.components == nil || slices.ContainsFunc(d.components, func(c *component) bool { return c.scanned&1 == 0 || !marked && ^c.complete != 0 }) {
		return nil, io.ErrUnexpectedEOF
	}
	bands.Each(d.rows, d.batch(), d.render)
	return d.image(), nil
}

func (d *decoder) image() image.Image {
	c, bounds := d.components, image.Rect(0, 0, ceilDiv(d.width, d.shrink), ceilDiv(d.height, d.shrink))
	if len(c) == 1 {
		return &image.Gray{Pix: c[0].pix, Stride: c[0].stride, Rect: bounds}
	}
	return &image.YCbCr{Y: c[0].pix, Cb: c[1].pix, Cr: c[2].pix, YStride: c[0].stride, CStride: c[1].stride, SubsampleRatio: d.ratio, Rect: bounds}
}
