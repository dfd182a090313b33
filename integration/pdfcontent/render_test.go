package pdfcontent_test

import (
	"fmt"
	"image"
	_ "image/jpeg"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func TestPagesAreDrawnAsDisplayed(t *testing.T) {
	s := start(t)
	var f fixture
	for range 10 {
		f.page("1 0 0 rg 100 600 100 100 re f", "/Rotate 90/CropBox[100 100 500 700]")
	}
	path := f.save(t, s.Dir, "deck.pdf")
	result := s.Run("pdf-to-jpg", `{"pages":"10,2,3","dpi":72,"preview":true}`, path)
	var names []string
	for _, out := range result.Outputs {
		names = append(names, filepath.Base(out.Path))
	}
	if !slices.Equal(names, []string{"deck-page-10.jpg", "deck-page-02.jpg", "deck-page-03.jpg"}) {
		t.Errorf("wrote %q", names)
	}
	contains(t, string(result.Outputs[0].Meta), `"page":10`, `"width":600`, `"height":400`, `"dpi":72`)
	contains(t, harness.JSON(result.Content), `"Type":"image"`)
	ours, theirs := decoded(t, result.Outputs[0].Path), render(t, path, 10, 72)
	for _, at := range []image.Point{{550, 50}, {50, 50}, {550, 350}} {
		r, g, b, _ := ours.At(at.X, at.Y).RGBA()
		wantR, wantG, wantB, _ := theirs.At(at.X, at.Y).RGBA()
		if math.Abs(float64(r)-float64(wantR))+math.Abs(float64(g)-float64(wantG))+math.Abs(float64(b)-float64(wantB)) > 3000 {
			t.Errorf("at %v the colour is %v, and poppler's is %v", at, ours.At(at.X, at.Y), theirs.At(at.X, at.Y))
		}
	}
}

func TestHugePageIsDrawnAtLowerResolution(t *testing.T) {
	s := start(t)
	var f fixture
	f.page("", "/MediaBox[0 0 14000 20]")
	if width := decoded(t, s.Run("pdf-to-png", "", f.save(t, s.Dir, "banner.pdf")).Warns("resolution was lowered on page 1").File()).Bounds().Dx(); width != 16384 {
		t.Errorf("the picture is %d pixels wide", width)
	}
}

func TestFontsThatAreNotEmbedded(t *testing.T) {
	s := start(t)
	withFont := func(name, font, text string) string {
		var f fixture
		f.page("BT /F 40 Tf 10 30 Td "+text+" Tj ET", "/MediaBox[0 0 100 100]/Resources<</Font<</F<</Type/Font"+font+">>>>>>")
		return f.save(t, s.Dir, name)
	}
	// The fonts that stand in for unknown ones do not have the Yi script.
	s.Run("pdf-to-png", "", withFont("yi.pdf", "/Subtype/TrueType/BaseFont/Absent/Encoding<</Differences[65/uniA0A0]>>", "(AA)")).Warns("does not embed its font (Absent)")

	harness.Require(t, "fc-list")
	if strings.TrimSpace(harness.Program(t, "fc-list", ":lang=ja")) == "" {
		harness.Lacks(t, "a Japanese font")
	}
	result := s.Run("pdf-to-png", "", withFont("japanese.pdf", "/Subtype/Type0/BaseFont/MS-Mincho/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2"+
		"/BaseFont/MS-Mincho/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</FontName/MS-Mincho/Flags 6>>>>]", "<65E5672C>"))
	if picture := decoded(t, result.File()); ink(picture, picture.Bounds()) < 0.02 || len(result.Warnings) > 0 {
		t.Errorf("Japanese was not drawn: %q", result.Warnings)
	}
}

func TestFieldsAreDrawn(t *testing.T) {
	s := start(t)
	filled := s.Run("fill-pdf-form", `{"values":{"First name":"Wanda","agree":true,"size":"Large"}}`, formOf(t, s.Dir)).File()
	// These widgets belong to no form: a field, a signature, one that has lost its field, and a hidden one.
	var f fixture
	red, widgets := f.stream("/Subtype/Form/BBox[0 0 30 30]", "1 0 0 rg 0 0 30 30 re f"), ""
	for i, entries := range []string{"/FT/Tx/T(a)", "/FT/Sig/T(b)", "", "/FT/Tx/T(c)/F 2"} {
		widgets += f.add(fmt.Sprintf("<</Type/Annot/Subtype/Widget/Rect[100 %d 130 %d]/AP<</N %s>>%s>>", 700-50*i, 730-50*i, red, entries)) + " "
	}
	f.page("", "/Annots["+widgets+"]")
	for _, path := range []string{filled, formOf(t, s.Dir), f.save(t, s.Dir, "loose.pdf")} {
		ours, theirs := decoded(t, s.Run("pdf-to-png", `{"dpi":72}`, path).File()), render(t, path, 1, 72)
		for i := range 5 {
			area := widgetArea(i).Inset(2)
			if got, want := ink(ours, area), ink(theirs, area); (got > 0) != (want > 0) || math.Abs(got-want) > 0.15 {
				t.Errorf("widget %d of %s is %.2f ink, and poppler's %.2f", i, filepath.Base(path), got, want)
			}
		}
	}
}
