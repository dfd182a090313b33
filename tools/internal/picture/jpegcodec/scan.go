package jpegcodec

import (
	"encoding/binary"
	"slices"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/bands"
)

// A scan is one pass over some components. In a progressive file it brings
// coefficients first to last, either down to the bit shift or, if it refines, that bit alone.
type scan struct {
	*decoder
	members     []*component
	first, last uint
	shift       uint
	refines     bool
	// emptyBlocks is how many more blocks have no new coefficients.
	emptyBlocks int32
	units       int
}

func (d *decoder) readScan(body []byte) error {
	if d.components == nil || len(body) < 6 || len(body) != 4+2*int(body[0]) || int(body[0]) > len(d.components) {
		return errSegment
	}
	s, tail := &scan{decoder: d, last: 63}, body[len(body)-3:]
	if d.progressive {
		s.first, s.last, s.refines, s.shift = uint(tail[0]), uint(tail[1]), tail[2]>>4 != 0, uint(tail[2]&15)
		if s.first > s.last || s.last > 63 || s.first == 0 && s.last != 0 || s.first > 0 && body[0] != 1 {
			return errSegment
		}
	}
	for member := range slices.Chunk(body[1:len(body)-3], 2) {
		i := slices.IndexFunc(d.components, func(c *component) bool { return c.id == member[0] && !slices.Contains(s.members, c) })
		if i < 0 {
			return errSegment
		}
		c, band := d.components[i], uint64(2)<<s.last-1<<s.first
		c.dc, c.ac, c.predictor = d.tables[0][member[1]>>4&3], d.tables[1][member[1]&3], 0
		if c.dc == nil && s.first == 0 && !s.refines || c.ac == nil && s.last > 0 {
			return ErrUncovered
		}
		if c.scanned |= band; s.shift == 0 {
			c.complete |= band
		}
		if c.inverse == nil {
			c.inverse = newInverse(&d.steps[c.table], c.size)
		}
		s.members = append(s.members, c)
	}
	if d.coded == nil && d.interval == 0 {
		d.coded = make([]byte, 0, len(d.rest)+overshoot)
	}
	d.load()
	switch {
	case d.progressive && len(s.members) == 1:
		return s.alone(s.members[0])
	case d.progressive:
		return s.interleaved(0, d.rows)
	case len(s.members) < len(d.components):
		return ErrUncovered
	}
	return s.sequential()
}

// sequential decodes each batch of rows while the batch before it is rendered.
func (s *scan) sequential() (err error) {
	for at, batch := 0, s.batch(); at < s.rows+batch && err == nil; at += batch {
		bands.Each(2, 1, func(task, _ int) {
			if task == 0 {
				err = s.interleaved(at, min(at+batch, s.rows))
			} else {
				s.render(max(at-batch, 0), at)
			}
		})
	}
	return err
}

// nextUnit passes a restart marker if one is due.
func (s *scan) nextUnit() error {
	err := s.check()
	if s.interval > 0 && s.units > 0 && s.units%s.interval == 0 && err == nil {
		for _, c := range s.members {
			c.predictor = 0
		}
		s.emptyBlocks, err = 0, s.restart(s.units/s.interval-1)
	}
	s.units++
	return err
}

func (s *scan) interleaved(from, to int) error {
	for y := from; y < to; y++ {
		var rows [3][2][]block
		for i, c := range s.members {
			for dy := range c.down {
				rows[i][dy] = c.row(y*c.down + dy)
			}
		}
		for x := range s.columns {
			if err := s.nextUnit(); err != nil {
				return err
			}
			for i, c := range s.members {
				for _, row := range rows[i][:c.down] {
					for at := x * c.across; at < (x+1)*c.across; at++ {
						if s.readMean(&row[at], c); !s.progressive {
							s.readDetail(&row[at], c.ac)
						}
					}
				}
			}
		}
	}
	return s.check()
}

// alone decodes a scan of one component, which leaves out the blocks that only fill a unit.
func (s *scan) alone(c *component) error {
	luma := s.components[0]
	for y := range ceilDiv(s.height*c.down, 8*luma.down) {
		row := c.row(y)
		for x := range ceilDiv(s.width*c.across, 8*luma.across) {
			switch err := s.nextUnit(); {
			case err != nil:
				return err
			case s.first == 0:
				s.readMean(&row[x], c)
			case s.refines:
				s.refineBand(&row[x], c.ac)
			default:
				s.readBand(&row[x], c.ac)
			}
		}
	}
	return s.check()
}

// readMean reads a block's first coefficient.
func (s *scan) readMean(b *block, c *component) {
	if s.refines {
		b[0] |= int16(s.bits(1) << s.shift)
		return
	}
	c.predictor += s.signed(s.symbol(c.dc) & 15)
	b[0] = int16(c.predictor << s.shift)
}

// readDetail reads the other 63 coefficients of a sequential block. Most of the time of decoding is spent here.
func (r *bitReader) readDetail(b *block, h *huffman) {
	coded, at := r.coded, r.at
	for k := uint(1); k < 64; {
		// One load serves until fewer bits are left than the longest code and coefficient take.
		top := binary.BigEndian.Uint64(coded[at>>3:]) << (at & 7)
		for limit := at + 57 - 31; at <= limit && k < 64; k++ {
			e := h.quick[top>>(64-quickBits)]
			if e.length == 0 {
				e = r.longCode(h, top)
			}
			at += uint(e.length)
			if k += uint(e.run); k < 64 {
				b[zigzag[k]&63] = int16(extend(top<<(e.codeLength&63), uint(e.symbol&15)))
			}
			top <<= e.length & 63
		}
	}
	r.at = at
}

// readBand reads the high bits of a band of coefficients (T.81, G.1.2.2).
func (s *scan) readBand(b *block, h *huffman) {
	for k := s.first; k <= s.last && s.emptyBlocks == 0; k++ {
		symbol := s.symbol(h)
		if run, size := symbol>>4, symbol&15; size == 0 && run < 15 {
			s.emptyBlocks = 1<<run + s.bits(run)
		} else if k += run; size > 0 {
			b[zigzag[k]] = int16(s.signed(size) << s.shift)
		}
	}
	s.emptyBlocks = max(s.emptyBlocks-1, 0)
}

// refineBand reads one more bit of each coefficient in a band (T.81, G.1.2.3).
func (s *scan) refineBand(b *block, h *huffman) {
	k := s.first
	for ; k <= s.last && s.emptyBlocks == 0; k++ {
		symbol := s.symbol(h)
		run, size := symbol>>4, symbol&15
		if size == 0 && run < 15 {
			s.emptyBlocks = 1<<run + s.bits(run)
			break
		}
		value := int16(s.signed(min(size, 1)) << s.shift)
		if k = s.refineKnown(b, k, run); k <= s.last {
			b[zigzag[k]] = value
		}
	}
	if s.emptyBlocks > 0 {
		s.refineKnown(b, k, 64)
		s.emptyBlocks--
	}
}

// refineKnown corrects the coefficients from k on that are not zero, and stops at the zero that follows the given number of them.
func (s *scan) refineKnown(b *block, k, zeros uint) uint {
	bit := int16(1) << s.shift
	for ; k <= s.last; k++ {
		switch v := &b[zigzag[k]&63]; {
		case *v != 0:
			*v += (*v>>15 | 1) * bit * int16(s.bits(1))
		case zeros == 0:
			return k
		default:
			zeros--
		}
	}
	return k
}
