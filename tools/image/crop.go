package image

import (
	"encoding/json"
	"errors"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/picture"
)

type cropOptions struct {
	Aspect  ratio `needed:"true" help:"Keep the biggest centred box of this shape, such as 1:1 or 16:9. For a box of pixels, leave it out and give width and height."`
	X       int   `min:"0" help:"The box's left edge, in pixels of the upright image."`
	Y       int   `min:"0" help:"The box's top edge."`
	Width   int   `min:"1" help:"The box's width."`
	Height  int   `min:"1" help:"The box's height."`
	Quality int   `default:"90" min:"1" max:"100" help:"For JPEG, WebP and AVIF."`
	resultOptions
}

func cropImage() tools.Tool {
	return editor(tools.Tool{
		Name:    "crop-image",
		Title:   "Crop image",
		Summary: "Crops an image to an aspect ratio or to a box of pixels.",
		Keywords: []string{
			"crop photo", "cut out part of a picture", "trim edges", "make square", "aspect ratio", "16:9", "profile picture",
			"region of a screenshot", "zoom in", "cut off the edges", "cut away the border", "margins", "keep only the middle", "top half",
			"left side", "just the face", "area", "4:3", "1:1", "rectangle", "chop off the bottom", "black bars around", "out of the frame",
			"photobomb", "edge of a photo", "too much background", "close-up", "tighter", "taskbar", "instagram", "focus on",
			"empty space around", "cut someone out",
		},
		Examples: []tools.Example{{Prompt: "Make this picture square.", Inputs: []string{"photo.jpg"}, Options: `{"aspect":"1:1"}`}},
		Run:      tools.Func(crop),
	})
}

func (o cropOptions) Validate() error {
	if o.Aspect == 0 && (o.Width == 0 || o.Height == 0) {
		return tools.Errorf(tools.InvalidOptions, "no box was given").WithHint("Give aspect, such as 16:9, or both width and height.")
	}
	return nil
}

type pixelBox struct {
	X int `json:"x"`
	Y int `json:"y"`
	dimensions
}

func boxOf(r image.Rectangle) pixelBox { return pixelBox{r.Min.X, r.Min.Y, dimensions{r.Dx(), r.Dy()}} }

type cropMeta struct {
	dimensions
	Box pixelBox `json:"box"`
}

func crop(job *tools.Job, o cropOptions) error {
	e, err := o.begin(job, "-cropped")
	if err != nil {
		return err
	}
	box, err := o.box(job, e.size())
	if err != nil {
		return err
	}
	img, err := e.decode(e.size())
	if err != nil {
		return err
	}
	d, err := e.encode(picture.Crop(img, box), picture.Encoding{Quality: o.Quality})
	if err != nil {
		return err
	}
	return save(e, d, cropMeta{d.dimensions(), boxOf(box)})
}

func (o cropOptions) box(job *tools.Job, size image.Point) (image.Rectangle, error) {
	if o.Aspect > 0 {
		return centred(size, float64(o.Aspect)), nil
	}
	if o.X >= size.X || o.Y >= size.Y {
		return image.Rectangle{}, tools.Errorf(tools.InvalidOptions, "the corner %d, %d is outside the image, which is %d x %d", o.X, o.Y, size.X, size.Y).
			WithHint("Give x below %d and y below %d.", size.X, size.Y)
	}
	width, height := min(o.Width, size.X-o.X), min(o.Height, size.Y-o.Y)
	if width < o.Width || height < o.Height {
		job.Warn("The box runs past the edge of the %d x %d image, so the result is %d x %d.", size.X, size.Y, width, height)
	}
	return image.Rect(o.X, o.Y, o.X+width, o.Y+height), nil
}

// centred is the biggest box in the middle of size whose width over its height is aspect.
func centred(size image.Point, aspect float64) image.Rectangle {
	side := func(exact float64, most int) int { return int(max(1, min(math.Round(exact), float64(most)))) }
	inner := image.Pt(side(float64(size.Y)*aspect, size.X), side(float64(size.X)/aspect, size.Y))
	return image.Rectangle{Max: inner}.Add(size.Sub(inner).Div(2))
}

// A ratio is a width over a height.
type ratio float64

func (r *ratio) SetOption(value json.RawMessage) error {
	across, down, _ := strings.Cut(strings.NewReplacer("x", ":", "/", ":", " ", "").Replace(tools.Scalar(value)), ":")
	width, _ := strconv.ParseFloat(across, 64) // what is no number reads as zero
	height, _ := strconv.ParseFloat(down, 64)
	if quotient := width / height; width > 0 && quotient > 0 && !math.IsInf(quotient, 0) {
		*r = ratio(quotient)
		return nil
	}
	return errors.New("must be two numbers above zero with a colon between them, such as 16:9")
}

func (*ratio) OptionSchema() tools.Schema { return tools.Schema{Type: "string"} }
