package image_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func TestDimensions(t *testing.T) {
	s, original := start(t)
	for _, c := range []struct {
		tool, options string
		width, height int
	}{
		{"image-resizer", `{"width":100}`, 100, 67},
		{"image-resizer", `{"width":900,"height":50}`, 74, 50},
		{"image-resizer", `{"width":602}`, 301, 203},
		{"image-resizer", `{"width":602,"enlarge":true}`, 602, 406},
		{"image-resizer", `{"width":40,"height":400,"mode":"fill"}`, 40, 400},
		{"image-resizer", `{"width":40,"mode":"stretch"}`, 40, 203},
		{"image-resizer", `{"percent":10,"width":99}`, 30, 20},
		{"image-compressor", `{"maxSide":150}`, 150, 101},
		{"crop-image", `{"aspect":"1:1"}`, 203, 203},
		{"crop-image", `{"x":290,"width":50,"height":50}`, 11, 50},
		{"image-prep", `{"maxEdge":100,"format":"png"}`, 100, 67},
		{"image-prep", `{"maxMegapixels":0.05}`, 272, 183},
	} {
		sized(t, s.Run(c.tool, c.options, original).File(), c.width, c.height)
	}
	s.Try("image-resizer", "", original).Fails("invalid-options", "width")
	s.Try("image-resizer", `{"width":30000,"enlarge":true}`, original).Fails("limit", "megapixels")
	s.Try("crop-image", `{"x":301,"width":5,"height":5}`, original).Fails("invalid-options", "outside")
	s.Try("crop-image", `{"aspect":"wide"}`, original).Fails("invalid-options", "16:9")
}

func TestRotation(t *testing.T) {
	s, original := start(t)
	alike(t, s.Run("rotate-image", "", original).File(), vips(t, "rot", original, "turned.png", "d90"), 999)
	alike(t, s.Run("rotate-image", `{"flip":"vertical"}`, original).File(), vips(t, "flip", original, "flipped.png", "vertical"), 999)
	alike(t, s.Run("rotate-image", `{"by":270,"flip":"horizontal"}`, original).File(),
		vips(t, "flip", vips(t, "rot", original, "back.png", "d270"), "both.png", "horizontal"), 999)
}

func TestInvisibleColoursDoNotBleed(t *testing.T) {
	s, _ := start(t)
	img := fill(image.NewNRGBA(image.Rect(0, 0, 90, 90)), image.Rect(0, 0, 90, 90), color.NRGBA{0, 255, 0, 0})
	file := writePNG(t, s.Dir, "logo.png", fill(img, image.Rect(20, 20, 61, 61), color.NRGBA{255, 0, 0, 255}))
	for p := range slices.Chunk(pixels(t, s.Run("image-resizer", `{"width":31}`, file).File()).Pix, 4) {
		if p[3] > 0 && p[1] > 0 {
			t.Fatalf("a visible pixel is %v", p)
		}
	}
}

func TestSizeTargets(t *testing.T) {
	s, original := start(t)
	for _, format := range []string{"jpeg", "png", "webp"} {
		for _, target := range []int64{900, 7000} {
			for _, tool := range []string{"image-compressor", "image-prep"} {
				out := s.Run(tool, fmt.Sprintf(`{"format":%q,"target":%d}`, format, target), original).Outputs[0]
				if out.Bytes > target || out.Bytes < target/2 || !h.Decode[struct{ Fits bool }](t, out.Meta).Fits {
					t.Errorf("%s as %s within %d: %d bytes, %s", tool, format, target, out.Bytes, out.Meta)
				}
			}
		}
	}
	sized(t, s.Run("image-resizer", `{"width":250,"target":400,"format":"jpeg"}`, original).Warns("not met").File(), 250, 169)
	small := vips(t, "copy", original, "small.jpg[Q=20,strip,optimize-coding]")
	for _, result := range []h.Result{s.Run("compress-image-to-50kb", "", small).Warns("already within"), s.Run("image-compressor", "", small).Warns("original was kept")} {
		if !bytes.Equal(h.Read(t, result.File()), h.Read(t, small)) {
			t.Errorf("%s is not the original", result.File())
		}
	}
}

func TestPNGIsQuantised(t *testing.T) {
	s, _ := start(t)
	file := writePNG(t, s.Dir, "art.png", fill(photo(120, 90), image.Rect(0, 0, 30, 30), color.NRGBA{}))
	result := s.Run("image-compressor", `{"preview":true}`, file)
	alike(t, result.File(), file, 27)
	if got := pixels(t, result.File()); got.NRGBAAt(5, 5).A != 0 || got.NRGBAAt(50, 50).A != 255 || result.Outputs[0].Bytes > int64(len(h.Read(t, file))/2) {
		t.Errorf("alpha is %d and %d, in %d bytes", got.NRGBAAt(5, 5).A, got.NRGBAAt(50, 50).A, result.Outputs[0].Bytes)
	}
	if _, err := png.Decode(bytes.NewReader(result.Content[len(result.Content)-1].Data)); err != nil {
		t.Errorf("the preview: %v", err)
	}
}

func TestExifRemover(t *testing.T) {
	s, original := start(t)
	thumbnail := vips(t, "thumbnail", original, "thumbnail.jpg", "32")
	for _, name := range []string{"private.jpg", "private.png", "private.webp"} {
		file := vips(t, "icc_transform", original, name, "p3", "--input-profile", "srgb")
		tag(t, file, "-GPSLatitude=51.5", "-GPSLongitude=0.1", "-SerialNumber=SECRET", "-XMP:Creator=SECRET", "-Comment=SECRET", "-ThumbnailImage<="+thumbnail, "-EXIF:Orientation=6")
		h.Write(t, s.Dir, name, append(h.Read(t, file), "SECRET"...))
		clean := s.Run("exif-remover", "", file).File()
		left := h.Program(t, "exiftool", "-s3", "-n", "-GPS:all", "-SerialNumber", "-XMP:all", "-ThumbnailImage", "-Warning", "-Orientation", "-ColorSpaceData", clean)
		if strings.Join(strings.Fields(left), " ") != "6 RGB" || bytes.Contains(h.Read(t, clean), []byte("SECRET")) {
			t.Errorf("%s still has %q", name, left)
		}
		alike(t, clean, file, 999)
		s.Run("exif-remover", "", clean).Warns("no metadata")
		bare := s.Run("exif-remover", `{"keepOrientation":false,"keepColorProfile":false}`, file).Warns("orientation").File()
		if left := h.Program(t, "exiftool", "-EXIF:all", "-ICC_Profile:all", bare); left != "" {
			t.Errorf("%s still has %q", name, left)
		}
	}
}

func TestDiff(t *testing.T) {
	type region struct{ X, Y, Width, Height int }
	type report struct {
		Identical      bool
		ChangedPixels  int
		ChangedPercent float64
		Regions        []region
	}
	s, original := start(t)
	plain := func() *image.NRGBA {
		return fill(image.NewNRGBA(image.Rect(0, 0, 100, 100)), image.Rect(0, 0, 100, 100), color.NRGBA{90, 90, 90, 255})
	}
	changed := fill(fill(plain(), image.Rect(10, 10, 20, 20), color.NRGBA{131, 90, 90, 255}), image.Rect(99, 99, 100, 100), color.NRGBA{A: 255})
	before, after := writePNG(t, s.Dir, "before.png", plain()), writePNG(t, s.Dir, "after.png", changed)
	result := s.Run("image-diff", "", before, after)
	if got := h.Decode[report](t, result.Data); got.Identical || got.ChangedPixels != 101 || got.ChangedPercent != 1.01 || !slices.Equal(got.Regions, []region{{0, 0, 32, 32}, {96, 96, 4, 4}}) {
		t.Errorf("got %+v", got)
	}
	if c := pixels(t, result.File()).NRGBAAt(15, 15); c != (color.NRGBA{255, 0, 0, 255}) {
		t.Errorf("a change is drawn as %v", c)
	}
	if got := h.Decode[report](t, s.Run("image-diff", `{"tolerance":90}`, before, after).Data); !got.Identical {
		t.Errorf("got %+v", got)
	}
	s.Run("image-diff", "", before, original).Warns("resized")
	s.Try("image-diff", `{"resize":false}`, before, original).Fails("invalid-options", "301 x 203")
}
