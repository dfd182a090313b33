package picture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"strings"
	"time"
)

// Tags of TIFF 6.0 and EXIF 2.3.
const (
	tagSubfileType, tagWidth, tagHeight = 254, 256, 257
	tagCompression, tagPhotometric      = 259, 262
	tagMake, tagModel, tagOrientation   = 271, 272, 274
	tagSoftware, tagModified            = 305, 306
	tagXMP, tagIPTC, tagProfile         = 700, 33723, 34675
	tagEXIF, tagGPS                     = 34665, 34853
	tagTaken, tagTakenZone, tagLens     = 36867, 36881, 42036
	tagLatitude, tagLongitude           = 2, 4
)

// A directory is one table of tags in TIFF's structure, which EXIF shares. A missing or damaged tag reads as empty.
type directory struct {
	file    []byte
	order   binary.ByteOrder
	entries []byte
	next    int
}

const entrySize = 12

// parseTIFF returns the first directory.
func parseTIFF(file []byte) directory {
	d := directory{file: file, order: binary.BigEndian}
	if len(file) < 8 {
		return d
	}
	if file[0] == 'I' {
		d.order = binary.LittleEndian
	}
	return d.at(int(d.order.Uint32(file[4:])))
}

func (d directory) at(offset int) directory {
	d.entries, d.next = nil, 0
	if offset < 8 || offset > len(d.file)-2 {
		return d
	}
	rest := d.file[offset+2:]
	size := min(int(d.order.Uint16(d.file[offset:])), len(rest)/entrySize) * entrySize
	if d.entries = rest[:size]; len(rest) >= size+4 {
		d.next = int(d.order.Uint32(rest[size:]))
	}
	return d
}

// value returns a tag's bytes, and the size of one item of them.
func (d directory) value(tag uint16) (value []byte, itemSize int) {
	itemSizes := [...]int{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4}
	for entry := d.entries; len(entry) > 0; entry = entry[entrySize:] {
		kind := int(d.order.Uint16(entry[2:]))
		if d.order.Uint16(entry) != tag || kind >= len(itemSizes) {
			continue
		}
		size, offset := int64(itemSizes[kind])*int64(d.order.Uint32(entry[4:])), int64(d.order.Uint32(entry[8:]))
		if size <= 4 {
			return entry[8 : 8+size], itemSizes[kind]
		}
		if offset+size <= int64(len(d.file)) {
			return d.file[offset : offset+size], itemSizes[kind]
		}
	}
	return nil, 0
}

// item returns one of a tag's whole numbers.
func (d directory) item(tag uint16, i int) int {
	switch value, size := d.value(tag); {
	case len(value) <= i*size:
		return 0
	case size == 2:
		return int(d.order.Uint16(value[2*i:]))
	case size == 4:
		return int(d.order.Uint32(value[4*i:]))
	default:
		return int(value[i*size])
	}
}

func (d directory) number(tag uint16) int { return d.item(tag, 0) }

func (d directory) fraction(tag uint16) float64 {
	value, size := d.value(tag)
	if size != 8 || len(value) < 8 {
		return float64(d.number(tag))
	}
	return float64(d.order.Uint32(value)) / float64(max(d.order.Uint32(value[4:]), 1))
}

func (d directory) text(tag uint16) string {
	const maxLength = 200
	value, _ := d.value(tag)
	value, _, _ = bytes.Cut(value[:min(len(value), maxLength)], []byte{0})
	return strings.TrimSpace(strings.ToValidUTF8(string(value), "\ufffd"))
}

func (d directory) orientation() Orientation {
	if o := d.number(tagOrientation); o >= 1 && o <= 8 {
		return Orientation(o)
	}
	return Upright
}

// degrees reads degrees, minutes and seconds. The tag before them gives the hemisphere.
func (d directory) degrees(tag uint16) (float64, bool) {
	value, size := d.value(tag)
	if size != 8 || len(value) < 24 || d.order.Uint32(value[4:]) == 0 {
		return 0, false
	}
	sum := 0.0
	for i, unit := range []float64{1, 60, 3600} {
		sum += float64(d.order.Uint32(value[8*i:])) / float64(max(d.order.Uint32(value[8*i+4:]), 1)) / unit
	}
	if side := d.text(tag - 1); side == "S" || side == "W" {
		sum = -sum
	}
	return math.Round(sum*1e6) / 1e6, true
}

// EXIF holds the fields that people ask about. Each is empty if the file does not have it.
type EXIF struct {
	Make     string `json:"make,omitempty"`
	Model    string `json:"model,omitempty"`
	Lens     string `json:"lens,omitempty"`
	Software string `json:"software,omitempty"`
	// Taken is the camera's local time in ISO 8601, with its offset if that was recorded.
	Taken string    `json:"taken,omitempty"`
	GPS   *Position `json:"gps,omitempty"`
}

// A Position is in degrees north and east.
type Position struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// EXIF reads the file's EXIF fields.
func (f *File) EXIF() EXIF {
	first := parseTIFF(f.exif)
	photo, gps := first.at(first.number(tagEXIF)), first.at(first.number(tagGPS))
	fields := EXIF{Make: first.text(tagMake), Model: first.text(tagModel), Lens: photo.text(tagLens), Software: first.text(tagSoftware)}
	if taken, err := time.Parse("2006:01:02 15:04:05", cmp.Or(photo.text(tagTaken), first.text(tagModified))); err == nil {
		fields.Taken = taken.Format("2006-01-02T15:04:05")
		if _, err := time.Parse("-07:00", photo.text(tagTakenZone)); err == nil {
			fields.Taken += photo.text(tagTakenZone)
		}
	}
	latitude, hasLatitude := gps.degrees(tagLatitude)
	if longitude, hasLongitude := gps.degrees(tagLongitude); hasLatitude && hasLongitude {
		fields.GPS = &Position{latitude, longitude}
	}
	return fields
}
