package picture

import (
	"image"

	"github.com/glovebox-mcp/glovebox/tools/internal/picture/icc"
)

// ToSRGB converts a picture, whose pixels it may overwrite, from the colours of an ICC profile. One that cannot be read is passed over.
func ToSRGB(img image.Image, profile []byte) image.Image {
	return (&File{Profile: profile}).resizeToSRGB(img, img.Bounds().Dx(), img.Bounds().Dy(), func(string, ...any) {})
}

// resizeToSRGB takes a freshly decoded picture, whose pixels it may overwrite.
// Colours are converted after the resize, when there are usually far fewer of them.
func (f *File) resizeToSRGB(img image.Image, width, height int, warn func(string, ...any)) image.Image {
	transform, readable := icc.ToSRGB(f.Profile)
	channels := icc.Channels(f.Profile)
	if f.Profile != nil && !readable {
		warn("The image's colour profile could not be read, so its colours were taken as standard ones and may have shifted.")
	}
	if inks, ok := img.(*image.CMYK); ok {
		if channels != 4 || !readable {
			transform = icc.Press()
		}
		return Resize(convertColours((*image.NRGBA)(inks), transform), width, height)
	}
	if f.Profile == nil && f.heif != nil {
		transform, channels = f.heif.namedColours(warn), 3
	}
	img = resize(normal(img), width, height, true)
	gray, isGray := img.(*image.Gray)
	switch {
	case transform == nil || channels == 4:
		return img
	case channels == 3:
		return convertColours(NRGBA(img), transform)
	case isGray:
		eachRow(grayPlane(gray), grayPlane(gray), func(row, _ []byte) { transform(row) })
		return gray
	}
	// Grey with transparency is held as RGBA.
	return convertColours(NRGBA(img), func(row []byte) {
		for ; len(row) > 0; row = row[4:] {
			transform(row[:3])
		}
	})
}

func convertColours(img *image.NRGBA, transform icc.Transform) *image.NRGBA {
	eachRow(rgbaPlane(img), rgbaPlane(img), func(row, _ []byte) { transform(row) })
	return img
}

// namedColours returns the conversion from the colour space that the file names by number, or nil for sRGB.
func (h *heifFile) namedColours(warn func(string, ...any)) icc.Transform {
	c := h.primary.colour("nclx")
	primaries, transfer := c.number(2), c.number(2)
	if transfer == transferPQ || transfer == transferHLG {
		warn("The image is HDR, and its brightness was not remapped, so it may look flat.")
	}
	switch primaries {
	case primariesDCIP3, primariesP3D65:
		return icc.DisplayP3()
	case primariesBT2020:
		return icc.BT2020()
	}
	return nil
}
