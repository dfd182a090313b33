package pdf_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func TestImagesToPDFLayout(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "wide.png", pngBytes(t, snapshot(400, 200, 1)))
	for options, want := range map[string][4]int{ // the page's size, then the image's
		``: {842, 596, 806, 403},
		`{"pageSize":"letter","orientation":"portrait","margin":"none"}`: {612, 792, 612, 306},
		`{"pageSize":"Letter","placement":"fill","margin":"big"}`:        {792, 612, 720, 540},
		`{"pageSize":"fit"}`: {336, 186, 300, 150},
	} {
		page := popplerPage(t, s.Run("jpg-to-pdf", options, file).File(), 1)
		if off := inked(page).Size().Sub(image.Pt(want[2], want[3])); page.Bounds().Size() != image.Pt(want[0], want[1]) || !off.In(image.Rect(-2, -2, 3, 3)) {
			t.Errorf("%s: ink in %v of %v, want %v", options, inked(page), page.Bounds(), want)
		}
	}
	whole := jpegBytes(t, snapshot(400, 200, 1))
	s.Try("jpg-to-pdf", "", file, h.Write(t, s.Dir, "cut.jpg", whole[:300])).Fails("damaged", "cut.jpg")
}

func TestImagesToPDFHeedsOrientation(t *testing.T) {
	s := h.Start(t)
	img := image.NewGray(image.Rect(0, 0, 160, 80))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(0, 0, 16, 16), image.Black, image.Point{}, draw.Src)
	stored := jpegBytes(t, img)
	// Where EXIF says that the stored top left corner is seen, on a page of 120 x 60 or 60 x 120 points.
	for i, corner := range []image.Point{{5, 5}, {115, 5}, {115, 55}, {5, 55}, {5, 5}, {55, 5}, {55, 115}, {5, 115}} {
		exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(i+1)) + "\x00\x00\x00\x00\x00\x00"
		file := h.Write(t, s.Dir, fmt.Sprintf("%d.jpg", i), stored[:2]+exif+stored[2:])
		page := popplerPage(t, s.Run("png-to-pdf", `{"margin":"none"}`, file).File(), 1)
		if !corner.In(inked(page)) || page.Bounds().Dx() != []int{120, 60}[i/4] {
			t.Errorf("orientation %d: ink in %v of %v", i+1, inked(page), page.Bounds())
		}
	}
}

func wantPixels(t *testing.T, path string, want image.Image) {
	t.Helper()
	got, err := png.Decode(strings.NewReader(string(h.Read(t, path))))
	h.Check(t, err)
	for i := range want.Bounds().Dx() * want.Bounds().Dy() {
		x, y := i%want.Bounds().Dx(), i/want.Bounds().Dx()
		if a, b := color.NRGBAModel.Convert(got.At(x, y)), color.NRGBAModel.Convert(want.At(x, y)); a != b {
			t.Fatalf("%s at %d,%d is %v, want %v", path, x, y, a, b)
		}
	}
}

func TestImagesSurviveTheRoundTrip(t *testing.T) {
	s := h.Start(t)
	opaque, veiled := snapshot(50, 40, 1), snapshot(50, 40, 2)
	veiled.SetNRGBA(3, 4, color.NRGBA{9, 8, 7, 100})
	paletted := image.NewPaletted(opaque.Rect, color.Palette{color.White, color.RGBA{200, 0, 0, 255}, color.Black})
	draw.FloydSteinberg.Draw(paletted, opaque.Rect, opaque, image.Point{})
	photo := h.Write(t, s.Dir, "photo.jpg", jpegBytes(t, opaque))
	inputs := []string{photo, photo, h.Write(t, s.Dir, "icon.png", pngBytes(t, snapshot(16, 16, 3)))}
	originals := []image.Image{opaque, veiled, paletted}
	for i, img := range originals {
		inputs = append(inputs, h.Write(t, s.Dir, fmt.Sprintf("%d.png", i), pngBytes(t, img)))
	}
	file := s.Run("jpg-to-pdf", "", inputs...).File()
	wantWords(t, file, "", "")
	h.Program(t, "pdfimages", "-png", "-f", "4", "-l", "4", file, filepath.Join(s.Dir, "poppler"))
	wantPixels(t, filepath.Join(s.Dir, "poppler-000.png"), opaque)

	outputs := s.Run("extract-images-from-pdf", "", file).Outputs
	if len(outputs) != 4 || filepath.Base(outputs[0].Path) != "photo-and-5-more-image-1.jpg" || !strings.Contains(string(outputs[0].Meta), `"pages":[1,2]`) {
		t.Fatalf("want the photo once, and three more files: %s", h.JSON(outputs))
	}
	if string(h.Read(t, outputs[0].Path)) != string(h.Read(t, photo)) {
		t.Error("the JPEG was changed")
	}
	for i, img := range originals {
		wantPixels(t, outputs[i+1].Path, img)
	}
}

func TestExtractSaysWhatItLeft(t *testing.T) {
	s := h.Start(t)
	s.Run("extract-images-from-pdf", "", h.Write(t, s.Dir, "text.pdf", leaflet("p", 1))).Warns("No images")
	jpx := spellStream("/Subtype/Image/Width 99/Height 99/Filter/JPXDecode", "data")
	s.Run("extract-images-from-pdf", "", h.Write(t, s.Dir, "jpx.pdf", sheetOf("/Resources<</XObject<</I 5 0 R>>>>", "/I Do", jpx))).Warns("1 JPEG 2000")
}
