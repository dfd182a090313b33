package picture

import "image"

func (f *File) resizeToSRGB(img image.Image, width, height int, _ func(string, ...any)) image.Image {
	return Resize(normal(img), width, height)
}
