package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/gif"
)

// readGIF reads the size, and counts the frames without decoding them.
func (f *File) readGIF() {
	const headerSize, descriptorSize, extension, frame = 13, 10, 0x21, 0x2c
	data := f.data
	if len(data) < headerSize {
		return
	}
	f.Width, f.Height = int(binary.LittleEndian.Uint16(data[6:])), int(binary.LittleEndian.Uint16(data[8:]))
	paletteSize := func(flags byte) int { return int(flags>>7) * 3 << (1 + flags&7) }
	frames := 0
	for at := headerSize + paletteSize(data[10]); at+descriptorSize < len(data) && (data[at] == extension || data[at] == frame); at++ {
		if data[at] == frame {
			frames++
			at += descriptorSize + paletteSize(data[at+descriptorSize-1]) + 1
		} else {
			at += 2
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
	}
	f.Frames = max(frames, 1)
}

// decodeGIF draws the first frame, which may cover only part of the canvas.
func (f *File) decodeGIF() (image.Image, error) {
	frame, err := gif.Decode(bytes.NewReader(f.data))
	canvas := image.Rect(0, 0, f.Width, f.Height)
	if err != nil || frame.Bounds() == canvas {
		return frame, err
	}
	whole := image.NewNRGBA(canvas)
	draw.Draw(whole, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return whole, nil
}
