package picture

import "bytes"

// bitFields reads the fields of an HEVC parameter set. Past the end, it reads zeros.
type bitFields struct {
	data []byte
	at   int
}

func (b *bitFields) number(width int) (n int) {
	for range width {
		if n <<= 1; b.at < 8*len(b.data) {
			n |= int(b.data[b.at/8] >> (7 - b.at%8) & 1)
		}
		b.at++
	}
	return n
}

func (b *bitFields) flag() bool { return b.number(1) == 1 }

// golomb reads an Exp-Golomb number, capped at a count that no sound stream needs.
func (b *bitFields) golomb() int {
	zeros := 0
	for zeros < 31 && !b.flag() {
		zeros++
	}
	return min(1<<zeros-1+b.number(zeros), 64)
}

func (b *bitFields) skipGolombs(count int) {
	for range count {
		b.golomb()
	}
}

// hevcColours finds the sequence parameter set in a decoder configuration (ISO/IEC 14496-15) and reads its colours.
func hevcColours(c cursor) videoColours {
	const fixedFields, sequenceSet = 22, 33
	c.take(fixedFields)
	for range c.number(1) {
		kind := c.number(1) & 0x3f
		for n := c.number(2); n > 0 && len(c) > 0; n-- {
			if unit := c.take(c.number(2)); kind == sequenceSet {
				b := &bitFields{data: bytes.ReplaceAll(unit, []byte{0, 0, 3}, []byte{0, 0})}
				b.skipToUsability()
				return b.usabilityColours()
			}
		}
	}
	return videoColours{limited: true}
}

// skipToUsability passes over a sequence parameter set as far as its VUI (ITU-T H.265, 7.3.2.2).
func (b *bitFields) skipToUsability() {
	b.at += 16 + 4
	subLayers := b.number(3)
	b.at += 1 + 96
	profileBits := 0
	for range subLayers {
		profileBits += 88*b.number(1) + 8*b.number(1)
	}
	if subLayers > 0 {
		b.at += 2*(8-subLayers) + profileBits
	}
	b.golomb()
	if chromaFormat := b.golomb(); chromaFormat == 3 {
		b.at++
	}
	b.skipGolombs(2)               // size
	b.skipGolombs(4 * b.number(1)) // conformance window
	b.skipGolombs(2)               // depths
	orderBits := 4 + b.golomb()
	b.skipGolombs(3*(1+subLayers*b.number(1)) + 6) // buffering and block sizes
	if scaled := b.flag(); scaled && b.flag() {
		for list := range 20 {
			if size := list / 6; b.flag() {
				b.skipGolombs(min(64, 16<<(2*size)) + size/2)
			} else {
				b.golomb()
			}
		}
	}
	b.at += 2
	if hasPCM := b.flag(); hasPCM {
		b.at += 8
		b.skipGolombs(2)
		b.at++
	}
	b.skipReferenceSets()
	if longTerm := b.flag(); longTerm {
		count := b.golomb()
		b.at += count * (orderBits + 1)
	}
	b.at += 2
}

func (b *bitFields) skipReferenceSets() {
	pictures := 0
	for set := range b.golomb() {
		if predicted := set > 0 && b.flag(); predicted {
			b.at++
			b.golomb()
			candidates := pictures + 1
			for pictures = 0; candidates > 0; candidates-- {
				if used := b.flag(); used || b.flag() {
					pictures++
				}
			}
			continue
		}
		pictures = b.golomb() + b.golomb()
		for range pictures {
			b.golomb()
			b.at++
		}
	}
}

// usabilityColours reads the start of the VUI (E.2.1). A stream that says nothing has limited range.
func (b *bitFields) usabilityColours() videoColours {
	const customAspect = 255
	colours := videoColours{limited: true}
	if present := b.flag(); !present {
		return colours
	}
	if b.flag() && b.number(8) == customAspect {
		b.at += 32
	}
	if hasOverscan := b.flag(); hasOverscan {
		b.at++
	}
	if hasSignalType := b.flag(); hasSignalType {
		b.at += 3
		colours.limited = !b.flag()
		if described := b.flag(); described {
			b.at += 16
			colours.matrix = b.number(8)
			colours.identity = colours.matrix == 0
		}
	}
	return colours
}

// hevcIsGray reports whether a decoder configuration is that of a picture with no chroma.
func hevcIsGray(c cursor) bool {
	c.take(16)
	return c.number(1)&3 == 0
}

// hevcDepth is the number of bits in a sample, by a decoder configuration.
func hevcDepth(c cursor) int {
	c.take(17)
	return 8 + c.number(1)&7
}
