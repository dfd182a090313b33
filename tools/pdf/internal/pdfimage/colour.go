package pdfimage

import (
	"image/color"

	"github.com/glovebox-mcp/glovebox/tools/internal/pdfdoc"
)

// A Space is a colour space, as far as it matters for getting pixels out.
type Space struct {
	// Name is Gray, RGB, CMYK or Indexed, or else PDF's name for a space that cannot be converted.
	Name string
	// Components is 0 for a space that cannot be converted.
	Components int
	palette    []color.NRGBA
}

// Space is the image's colour space.
func (img *Image) Space() Space { return spaceOf(img.Dict["ColorSpace"], true) }

func spaceOf(o pdfdoc.Object, mayBeIndexed bool) Space {
	parts := append(pdfdoc.Array{}, pdfdoc.List(o)...)
	parts = append(parts, nil, nil, nil, nil)
	family, components := pdfdoc.As[pdfdoc.Name](parts[0]), 0
	switch family {
	case "DeviceGray", "CalGray", "G":
		components = 1
	case "DeviceRGB", "CalRGB", "RGB":
		components = 3
	case "DeviceCMYK", "CMYK":
		components = 4
	case "ICCBased":
		if profile := pdfdoc.As[*pdfdoc.Stream](parts[1]); profile != nil {
			components = profile.Dict.Int("N")
		}
	case "Indexed", "I":
		if mayBeIndexed {
			return indexed(spaceOf(parts[1], false), parts[3])
		}
	}
	if name := map[int]string{1: "Gray", 3: "RGB", 4: "CMYK"}[components]; name != "" {
		return Space{Name: name, Components: components}
	}
	return Space{Name: string(family)}
}

func indexed(base Space, lookup pdfdoc.Object) Space {
	table := []byte(pdfdoc.As[pdfdoc.String](lookup))
	if stream := pdfdoc.As[*pdfdoc.Stream](lookup); stream != nil {
		table, _ = stream.Decode() // missing entries are black, as in viewers
	}
	if base.Components == 0 {
		return base
	}
	table = append(table, make([]byte, 256*base.Components)...)
	palette := make([]color.NRGBA, 256)
	for i := range palette {
		palette[i] = base.colour(table[i*base.Components:])
	}
	return Space{"Indexed", 1, palette}
}

// colour converts the pixel at the start of samples.
func (s Space) colour(samples []byte) color.NRGBA {
	switch {
	case s.palette != nil:
		return s.palette[samples[0]]
	case s.Components == 1:
		return color.NRGBA{samples[0], samples[0], samples[0], 0xff}
	case s.Components == 3:
		return color.NRGBA{samples[0], samples[1], samples[2], 0xff}
	}
	r, g, b := color.CMYKToRGB(samples[0], samples[1], samples[2], samples[3])
	return color.NRGBA{r, g, b, 0xff}
}
