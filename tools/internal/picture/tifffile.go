package picture

import (
	"bytes"
	"image"

	"golang.org/x/image/tiff"
)

func (f *File) readTIFF() {
	const reducedCopy = 1
	first := parseTIFF(f.data)
	f.exif, f.Width, f.Height = f.data, first.number(tagWidth), first.number(tagHeight)
	f.Profile, _ = first.value(tagProfile)
	xmp, _ := first.value(tagXMP)
	iptc, _ := first.value(tagIPTC)
	f.add(LabelEXIF, first.at(first.number(tagEXIF)).entries)
	f.add(labelXMP, xmp)
	f.add("IPTC", iptc)
	f.add(LabelProfile, f.Profile)
	// Directories that loop or overlap would add up to more than the file.
	room := len(f.data)
	seen := map[int]bool{}
	for page := first; page.next != 0 && !seen[page.next] && room > 0; room -= len(page.entries) {
		seen[page.next] = true
		if page = page.at(page.next); page.number(tagWidth) > 0 && page.number(tagSubfileType)&reducedCopy == 0 {
			f.Frames++
		}
	}
}

func (f *File) decodeTIFF() (image.Image, error) { return tiff.Decode(bytes.NewReader(f.data)) }
