package image

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"image/color"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/picture"
)

type convertOptions struct {
	To         formatOrJPEG `also:"format" help:"The format to write. A named output file also chooses it."`
	Quality    int          `min:"1" max:"100" help:"Unless given, 90 for JPEG, 85 for WebP and 65 for AVIF. PNG has none."`
	Lossless   bool         `help:"Write WebP or AVIF without compression loss."`
	Background hexColour    `default:"#ffffff" help:"The colour behind transparent parts in a JPEG, as #rrggbb."`
	previewOption
}

func imageConverter() tools.Tool {
	return editor(tools.Tool{
		Name:    "image-converter",
		Title:   "Image converter",
		Summary: "Converts a JPEG, PNG, WebP, AVIF, HEIC, GIF, BMP or TIFF image to JPEG, PNG, WebP or AVIF.",
		Keywords: []string{
			"convert image", "change photo format", "picture", "save as jpg", "jpeg", "png", "webp", "avif", "heic", "heif", "iphone photo",
			"tiff", "bmp", "cannot open image", "will not open", "unsupported format", "different format", "heic to jpeg", "only accepts jpg",
			"image type", "compatible", "only takes jpeg", "accepts png", "cannot read this format", "photoshop", "iphone pictures on windows",
			"cannot view", "transparent",
		},
		Aliases: slices.Concat(
			aliases("to", "jpeg", "png-to-jpg", "webp-to-jpg", "avif-to-jpg", "bmp-to-jpg", "heic-to-jpg"),
			aliases("to", "png", "jpg-to-png", "webp-to-png", "avif-to-png", "gif-to-png", "heic-to-png"),
			aliases("to", "webp", "jpg-to-webp", "png-to-webp"),
			aliases("to", "avif", "jpg-to-avif", "png-to-avif"),
		),
		Examples: []tools.Example{{Prompt: "Turn this iPhone photo into a WebP.", Inputs: []string{"IMG_0042.heic"}, Options: `{"to":"webp"}`}},
		Run:      tools.Func(convert),
	})
}

type convertMeta struct {
	dimensions
	Format picture.Format `json:"format"`
}

func convert(job *tools.Job, o convertOptions) error {
	e, err := begin(job, o.To.formatOption, picture.JPEG, "", o.Preview)
	if err != nil {
		return err
	}
	e.background = color.NRGBA(o.Background)
	img, err := e.decode(e.size())
	if err != nil {
		return err
	}
	usual := map[picture.Format]int{picture.JPEG: 90, picture.WebP: 85, picture.AVIF: 65}[e.format]
	d, err := e.encode(img, picture.Encoding{Quality: cmp.Or(o.Quality, usual), Lossless: o.Lossless})
	if err != nil {
		return err
	}
	switch {
	case o.Lossless && e.format == picture.JPEG:
		job.Warn("JPEG cannot be lossless, so quality %d was used; PNG and WebP can.", d.Quality)
	case o.Lossless && e.format == picture.AVIF:
		job.Warn("Lossless AVIF still rounds each colour by a level or so; PNG and lossless WebP are exact.")
	}
	return save(e, d, convertMeta{d.dimensions(), e.format})
}

type hexColour color.NRGBA

func (c *hexColour) SetOption(value json.RawMessage) error {
	rgb, err := hex.DecodeString(strings.TrimPrefix(tools.Scalar(value), "#"))
	if err != nil || len(rgb) != 3 {
		return errors.New("must be # and six hex digits, such as #ffffff")
	}
	*c = hexColour{rgb[0], rgb[1], rgb[2], 255}
	return nil
}

func (*hexColour) OptionSchema() tools.Schema { return tools.Schema{Type: "string"} }
