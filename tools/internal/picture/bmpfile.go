package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"math/bits"

	"golang.org/x/image/bmp"
)

// Offsets in a BMP file with a BITMAPINFOHEADER or a later one.
const (
	bmpPixels, bmpHeaderSize, bmpWidth, bmpHeight = 10, 14, 18, 22
	bmpDepth, bmpCompression, bmpMasks            = 28, 30, 54
)

func (f *File) bmpField(at int) uint32 {
	if at+4 > len(f.data) {
		return 0
	}
	return binary.LittleEndian.Uint32(f.data[at:])
}

func (f *File) readBMP() {
	f.Width, f.Height = int(int32(f.bmpField(bmpWidth))), abs(int(int32(f.bmpField(bmpHeight))))
	if f.bmpField(bmpHeaderSize) == 12 { // the header of OS/2 has 16 bits for each
		f.Width, f.Height = int(uint16(f.bmpField(bmpWidth))), int(f.bmpField(bmpWidth)>>16)
	}
}

// decodeBMP adds to the library the files whose channels are picked out by masks, as those of 16 bits and of clipboards are.
func (f *File) decodeBMP() (image.Image, error) {
	const plain, masked, headerWithAlpha = 0, 3, 56
	img, err := bmp.Decode(bytes.NewReader(f.data))
	depth, compression := int(uint16(f.bmpField(bmpDepth))), f.bmpField(bmpCompression)
	if !errors.Is(err, bmp.ErrUnsupported) || depth != 16 && depth != 24 && depth != 32 || compression != plain && compression != masked {
		return img, err
	}
	masks := [4]uint32{0xff0000, 0xff00, 0xff}
	switch {
	case compression == masked:
		masks = [4]uint32{f.bmpField(bmpMasks), f.bmpField(bmpMasks + 4), f.bmpField(bmpMasks + 8)}
		if f.bmpField(bmpHeaderSize) >= headerWithAlpha {
			masks[3] = f.bmpField(bmpMasks + 12)
		}
	case depth == 16:
		masks = [4]uint32{0x7c00, 0x3e0, 0x1f}
	}
	start, stride := int(f.bmpField(bmpPixels)), (f.Width*depth+31)/32*4
	if start+stride*f.Height > len(f.data) {
		return nil, f.damaged("it ends early")
	}
	if int32(f.bmpField(bmpHeight)) > 0 {
		start, stride = start+(f.Height-1)*stride, -stride
	}
	out := image.NewNRGBA(image.Rect(0, 0, f.Width, f.Height))
	for y := range f.Height {
		for x := range f.Width {
			var word [4]byte
			copy(word[:depth/8], f.data[start+y*stride+x*depth/8:])
			for c, mask := range masks {
				level := uint64(255)
				if shift := bits.TrailingZeros32(mask); mask != 0 {
					most := uint64(mask >> shift)
					level = (uint64(binary.LittleEndian.Uint32(word[:])&mask>>shift)*255 + most/2) / most
				}
				out.Pix[y*out.Stride+4*x+c] = byte(level)
			}
		}
	}
	return out, nil
}
