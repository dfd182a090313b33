package picture

import (
	"bytes"
	"cmp"
	"image"
	"image/draw"
	"slices"

	"golang.org/x/image/tiff"
)

func (f *File) readTIFF() {
	const reducedCopy = 1
	first := parseTIFF(f.data)
	f.exif, f.Width, f.Height = f.data, first.number(tagWidth), first.number(tagHeight)
	f.aspect = first.pixelAspect()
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

// pixelAspect is the height of a pixel over its width, or 0 if they are the same. A fax has 204 to the inch across, and 98, 196 or 391 down.
func (d directory) pixelAspect() float64 {
	const tagAcross, tagDown = 282, 283
	// Less than the first is rounding. More than the second is no device's, but a wrong tag.
	const least, most = 1.01, 4.5
	aspect := d.fraction(tagAcross) / d.fraction(tagDown)
	if stretch := max(aspect, 1/aspect); stretch > least && stretch < most {
		return aspect
	}
	return 0
}

func (f *File) decodeTIFF() (image.Image, error) {
	const group3, group4, compressedAsJPEG, blackIsZero = 3, 4, 7, 1
	page := parseTIFF(f.data)
	compression := page.number(tagCompression)
	if compression == compressedAsJPEG {
		return f.decodeJPEGInTIFF(page)
	}
	img, err := tiff.Decode(bytes.NewReader(f.data))
	// The library takes a fax's "white" runs for white. They are runs of zeros, which the file may say are black.
	if gray, ok := img.(*image.Gray); ok && (compression == group3 || compression == group4) && page.number(tagPhotometric) == blackIsZero {
		for i := range gray.Pix {
			gray.Pix[i] ^= 0xff
		}
	}
	return img, err
}

// decodeJPEGInTIFF reads what scanners write and the library does not: a page
// whose strips or tiles are JPEG files that share their tables (TIFF Technical Note 2).
func (f *File) decodeJPEGInTIFF(page directory) (image.Image, error) {
	const (
		tagPlanes, tagTables                                      = 284, 347
		tagStripOffsets, tagStripHeight, tagStripSizes            = 273, 278, 279
		tagTileWidth, tagTileHeight, tagTileOffsets, tagTileSizes = 322, 323, 324, 325
		gray, rgb, yCbCr                                          = 1, 2, 6
		// saysRGB is Adobe's segment, which keeps a decoder from taking three components for YCbCr.
		saysRGB = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"
	)
	colours := page.number(tagPhotometric)
	if colours != gray && colours != rgb && colours != yCbCr || page.number(tagPlanes) > 1 {
		return nil, f.unsupported("JPEG compression of other than grey or RGB")
	}
	head := []byte("\xff\xd8")
	if colours == rgb {
		head = append(head, saysRGB...)
	}
	if tables, _ := page.value(tagTables); len(tables) > 4 {
		head = append(head, tables[2:len(tables)-2]...)
	}
	width, height := f.StoredSize()
	size := image.Pt(cmp.Or(page.number(tagTileWidth), width), cmp.Or(page.number(tagTileHeight), min(page.number(tagStripHeight), height), height))
	if CheckSize(size.X, size.Y) != nil {
		return nil, f.damaged("its tiles do not match its size")
	}
	out, columns := image.NewNRGBA(image.Rect(0, 0, width, height)), (width+size.X-1)/size.X
	for i := range columns * ((height + size.Y - 1) / size.Y) {
		start, length := cmp.Or(page.item(tagTileOffsets, i), page.item(tagStripOffsets, i)), cmp.Or(page.item(tagTileSizes, i), page.item(tagStripSizes, i))
		if length < 4 || start+length > len(f.data) {
			return nil, f.damaged("it ends early")
		}
		place := image.Rectangle{Max: size}.Add(image.Pt(i%columns*size.X, i/columns*size.Y)).Intersect(out.Rect)
		piece, err := Open(slices.Concat(head, f.data[start+2:start+length]))
		if err != nil || piece.Width > size.X || piece.Height > size.Y+16 || piece.Width < place.Dx() || piece.Height < place.Dy() {
			return nil, f.damaged("its tiles do not match its size")
		}
		img, err := piece.decodeJPEG(1)
		if err != nil {
			return nil, err
		}
		draw.Draw((*image.RGBA)(out), place, (*image.RGBA)(NRGBA(img)), image.Point{}, draw.Src)
	}
	return out, nil
}
