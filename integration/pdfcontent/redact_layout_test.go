package pdfcontent_test

import (
	"fmt"
	"image"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

// rowByRow draws a table whose cells are parted by bars.
func rowByRow(rows ...string) (content string) {
	for i, row := range rows {
		for j, cell := range strings.Split(row, "|") {
			content += set("R", 10, 40+float64(j)*110, 700-float64(i)*13, cell)
		}
	}
	return content
}

func TestNumbersInColumnsGoAndTheirNeighboursStay(t *testing.T) {
	s := start(t)
	path := pdfOf(t, s.Dir, "table.pdf", rowByRow(
		"Invoice|Office|Mobile|Date|Amount",
		"20240042|020 7946 0958|07700 900123|2024-03-05|1 234 567",
		"20240043|415 555 0132|4155550199|05.03.2024|12 345.67",
		"20240044|06 12 34 56 78|612 345 678|03/05/2024|1.234.567,89",
		"20240045|030/123456|91234567|2024-03-06|12.50",
		"18|4111 1111 1111 1111|123 45 6789|2024-03-07|18",
	))
	result := s.Run("redact-pdf", `{"patterns":["phone","card","ssn"]}`, path)
	contains(t, poppler(t, result.File()), "20240042 █ 2024-03-05 1 234 567 20240043 █ 05.03.2024 12 345.67 "+
		"20240044 █ 03/05/2024 1.234.567,89 20240045 █ 2024-03-06 12.50 18 █ 2024-03-07 18")
	if len(result.Warnings) > 0 {
		t.Errorf("the headings leave no doubt, but got %q", result.Warnings)
	}
}

func TestDoubtfulFiguresGoWithAWarning(t *testing.T) {
	s := start(t)
	path := pdfOf(t, s.Dir, "table.pdf", rowByRow("Ann|34|612 345 678|12.50"))
	contains(t, poppler(t, s.Run("redact-pdf", `{"patterns":["phone"]}`, path).Warns("could be amounts").File()), "Ann 34 █ 12.50")
}

func TestNumbersInTheBoxesOfAFormGo(t *testing.T) {
	s := start(t)
	for label, boxes := range map[string][]string{
		"Card": strings.Split("4111111111111111", ""), "Contact": strings.Split("4155550132", ""), "Phone": {"612", "345", "678"},
	} {
		content := set("R", 10, 40, 700, label)
		for i, box := range boxes {
			content += set("R", 10, 120+float64(i*(16+6*len(box))), 700, box)
		}
		result := s.Run("redact-pdf", `{"patterns":["phone","card"]}`, pdfOf(t, s.Dir, label+".pdf", content))
		if got := poppler(t, result.File()); got != label+" █" {
			t.Errorf("%q is left", got)
		}
	}
}

func TestMatchesWrapWithinAColumn(t *testing.T) {
	s := start(t)
	path := pdfOf(t, s.Dir, "wrapped.pdf", rowByRow(
		"Payee is Jane|mail zeb@exam-|ring +44 20|card 4111 1111|Ann",
		"Doe of Leeds|ple.com today|7946 0958 now|1111 1111 here|Roe",
	))
	result := s.Run("redact-pdf", `{"terms":["Jane Doe"],"patterns":["email","phone","card"]}`, path)
	contains(t, poppler(t, result.File()), "Payee is █ mail █ ring █ card █ Ann █ of Leeds █ today █ now █ here Roe")
}

func TestAccentsDrawnOverTheirLettersAreFound(t *testing.T) {
	s := start(t)
	path := pdfOf(t, s.Dir, "tex.pdf",
		`BT /R 11 Tf 60 700 Td [(by M)-111(\250)444(uller today)] TJ ET`,
		`BT /R 11 Tf 60 700 Td [(by Mu)444(\250)-111(ller today)] TJ ET`,
		`BT /R 11 Tf 60 700 Td (by) Tj 17.1 2.5 Td (\250) Tj -2.4 -2.5 Td (Ozil today) Tj ET`,
		`BT /R 11 Tf 60 700 Td (by) Tj 17.1 2.5 Td (\250) Tj -2.4 -2.5 Td (Omer M) Tj 42 2.5 Td (\250) Tj -1.9 -2.5 Td (ULLER today) Tj ET`)
	result := s.Run("redact-pdf", `{"terms":["Müller","Özil","Ömer Müller"],"wholeWords":true}`, path)
	contains(t, string(result.Outputs[0].Meta), `"pages":[1,2,3,4]`)
	if got, want := poppler(t, result.File()), strings.TrimSpace(strings.Repeat("by █ today ", 4)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPhotographsLoseTheirMetadataAndKeepTheirPixels(t *testing.T) {
	s := start(t)
	harness.Require(t, "exiftool")
	pixels := image.NewRGBA(image.Rect(0, 0, 32, 16))
	for i := range pixels.Pix {
		pixels.Pix[i] = byte(i * 7)
	}
	var plain strings.Builder
	harness.Check(t, jpeg.Encode(&plain, pixels, nil))
	photo := harness.Write(t, s.Dir, "photo.jpg", plain.String())
	harness.Program(t, "exiftool", "-q", "-n", "-overwrite_original", "-Artist=Zebulon", "-XMP:Creator=Zebulon", "-Comment=Zebulon", "-GPSLatitude=51.5", "-Orientation=6", photo)
	tagged := string(harness.Read(t, photo))
	album := func(name, filter, data string) string {
		var f fixture
		f.page(set("R", 12, 72, 700, "Dear Zebulon"), "")
		stream := f.stream("/Subtype/Image/Width 32/Height 16/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter"+filter, data)
		f.page("64 0 0 32 72 600 cm /Photo Do", "/Resources<</XObject<</Photo "+stream+">>>>")
		return f.save(t, s.Dir, name)
	}
	const signature, xmp = "\x00\x00\x00\x0cjP  \r\n\x87\n", "\x00\x00\x00\x16xml <a>Secrets</a>"
	for tool, options := range map[string]string{"redact-pdf": `{"terms":["Zebulon"]}`, "compress-pdf": `{"level":"light","stripMetadata":true}`} {
		for _, path := range []string{album("bare.pdf", "/DCTDecode", tagged), album("hex.pdf", "[/ASCIIHexDecode/DCTDecode]", fmt.Sprintf("%x>", tagged))} {
			out := s.Run(tool, options, path).File()
			harness.Program(t, "pdfimages", "-j", "-f", "2", out, out)
			if string(harness.Read(t, out+"-000.jpg")) != plain.String() {
				t.Errorf("after %s, the photograph of %s is not as it was before it was tagged", tool, path)
			}
		}
		if out := s.Run(tool, options, album("jp2.pdf", "/JPXDecode", signature+xmp)).File(); strings.Contains(string(harness.Read(t, out)), "Secrets") {
			t.Errorf("%s left the XML of a JPEG 2000 image", tool)
		}
		s.Run(tool, options, album("cut.pdf", "/DCTDecode", tagged[:len(tagged)/2])).Warns("may still hold names")
	}
}
