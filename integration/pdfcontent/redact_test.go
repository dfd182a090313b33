package pdfcontent_test

import (
	"encoding/hex"
	"fmt"
	"image"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

// isGone checks every object and decoded stream of a file for a word, in each way that a PDF can spell it.
func isGone(t *testing.T, path, word string) {
	t.Helper()
	whole := strings.ToLower(harness.Program(t, "qpdf", "--qdf", "--object-streams=disable", "--preserve-unreferenced", path, "-") + poppler(t, path))
	wide := strings.Join(strings.Split(word, ""), "\x00")
	for _, spelling := range []string{word, wide, hex.EncodeToString([]byte(word)), hex.EncodeToString([]byte(wide))} {
		if at := strings.Index(whole, strings.ToLower(spelling)); at >= 0 {
			t.Errorf("%q is still in %q", word, whole[max(0, at-80):min(len(whole), at+80)])
		}
	}
}

// placeOf is where poppler finds a word on the first page, in pixels at 144 dpi.
func placeOf(t *testing.T, path, word string) image.Rectangle {
	t.Helper()
	found := regexp.MustCompile(`xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">` + word + "<").FindStringSubmatch(harness.Program(t, "pdftotext", "-cropbox", "-bbox", path, "-"))
	if found == nil {
		t.Fatalf("poppler does not find %q in %s", word, path)
	}
	var n [4]int
	for i := range n {
		value, _ := strconv.ParseFloat(found[i+1], 64)
		n[i] = int(math.Round(2 * value))
	}
	return image.Rect(n[0], n[1], n[2], n[3])
}

func TestBoxesCoverTheWordsAndNoOthers(t *testing.T) {
	s := start(t)
	for _, degrees := range []int{0, 90, 180, 270} {
		var f fixture
		f.page(set("R", 20, 120, 600, "illilli WWWWW Zebulon illilli kept", "and Zebu-", "lon again"), fmt.Sprintf("/Rotate %d/CropBox[100 100 500 700]", degrees))
		f.page(set("R", 20, 120, 600, "untouched"), "")
		path := f.save(t, s.Dir, fmt.Sprintf("turned-%d.pdf", degrees))
		result := s.Run("redact-pdf", `{"terms":["zebulon"]}`, path)
		contains(t, string(result.Outputs[0].Meta), `"redactions":2`, `"pages":[1]`, `"verified":true`)
		isGone(t, result.File(), "Zebu")
		contains(t, poppler(t, result.File()), "illilli WWWWW █ illilli kept", "again", "untouched")
		page := render(t, result.File(), 1, 144)
		for word, black := range map[string]bool{"Zebulon": true, "Zebu-": true, "lon": true, "WWWWW": false, "kept": false} {
			if share := ink(page, placeOf(t, path, word).Inset(1)); black && share < 0.99 || !black && (share > 0.5 || share < 0.1) {
				t.Errorf("at %d degrees, %.2f of %q is dark", degrees, share, word)
			}
		}
		if moved := placeOf(t, result.File(), "kept"); !placeOf(t, path, "kept").In(moved.Inset(-8)) {
			t.Errorf("at %d degrees the searchable word is at %v", degrees, moved)
		}
		if harness.JSON(render(t, path, 2, 72)) != harness.JSON(render(t, result.File(), 2, 72)) {
			t.Error("the page without a match has changed")
		}
	}
}

func TestWordsDrawnInPiecesAreFound(t *testing.T) {
	s := start(t)
	path := pdfOf(t, s.Dir, "pieces.pdf", "BT /R 12 Tf 72 700 Td [(one Zeb)-170(ulon two)] TJ ET",
		"BT /R 12 Tf 72 700 Td (one Zeb) Tj /B 12 Tf (ulon two) Tj ET",
		set("R", 12, 115.4, 700, "ulon two")+set("R", 12, 72, 600, "elsewhere")+set("R", 12, 72, 700, "one Zeb"))
	result := s.Run("redact-pdf", `{"terms":["Zebulon"],"wholeWords":true}`, path)
	contains(t, string(result.Outputs[0].Meta), `"redactions":3,"pages":[1,2,3]`)
	isGone(t, result.File(), "ulon")
}

func TestEveryHidingPlaceIsCleared(t *testing.T) {
	s := start(t)
	var f fixture
	letterhead := f.stream("/Subtype/Form/BBox[0 0 612 792]", set("R", 12, 72, 700, "Dear Zebulon"))
	logo := f.stream("/Subtype/Form/BBox[0 0 612 792]", set("R", 12, 72, 700, "Logo"))
	f.tree = "/Resources<<" + fonts + "/XObject<</Head " + letterhead + "/Logo " + logo + ">>>>"
	field := f.add("<</Subtype/Widget/FT/Tx/T(who)/V(Zebulon)/DA(/R 9 Tf)/Rect[72 500 272 520]>>")
	first := f.page("/Head Do", "/Annots["+field+"]/Thumb "+f.stream("", "Zebulon"))
	hidden := f.add("<</Subtype/Widget/F 2/FT/Tx/T(copy)/V(Zebulon)/Rect[0 0 9 9]/AP<</N " + f.stream("/BBox[0 0 9 9]", set("R", 9, 0, 0, "Zebulon")) + ">>>>")
	file := f.add("<</Type/Filespec/F(notes.txt)/EF<</F " + f.stream("", "Zebulon") + ">>>>")
	f.page("/Logo Do", "/Annots["+hidden+
		"<</Subtype/Text/Rect[0 0 9 9]/T(Zebulon)/Contents<FEFF00610073006B0020005A006500620075006C006F006E>/RC(<p>Zeb<b>ulon</b></p>)>>"+
		"<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(https://example.com/?q=%5Aebulon)>>>>"+
		"<</Subtype/FileAttachment/Rect[0 0 9 9]/FS "+file+">>]/AA<</O<</S/JavaScript/JS(hello\\(\\))>>>>")
	bookmark := f.add("<</Title(About Zebulon)/Dest(about-Zebulon)>>")
	f.catalog = "/Outlines<</First " + bookmark + "/Last " + bookmark + "/Count 1>>/AcroForm<</Fields[" + field + " " + hidden + "]/XFA " + f.stream("", "Zebulon") + ">>" +
		"/Names<</Dests<</Names[(about-Zebulon)[" + first + "/Fit]]>>/EmbeddedFiles<</Names[(a)" + file + "]>>>>" +
		"/OpenAction<</S/JavaScript/JS(hello\\(\\))>>/StructTreeRoot<</K<</S/Figure/Alt(Zebulon)>>>>" +
		"/Metadata " + f.stream("/Type/Metadata", `<x><y creator="Zebulon"/></x>`)
	f.trailer = "/Info " + f.add("<</Title(Letter to Zebulon)/Author(Ann)/Zebulon(custom)>>")
	f.add("(Zebulon, in an object that nothing uses)")
	path := f.save(t, s.Dir, "letter.pdf")

	for _, keep := range []bool{false, true} {
		out := s.Run("redact-pdf", fmt.Sprintf(`{"terms":["Zebulon"],"keepMetadata":%t}`, keep), path).Warns("attachments, scripts").Warns("form fields on page 1").File()
		for _, word := range []string{"ebulon", "ulon<", "JavaScript", "EmbeddedFile"} {
			isGone(t, out, word)
		}
		contains(t, poppler(t, out), "Dear █", "Logo")
		contains(t, harness.Program(t, "qpdf", "--json", "--json-key=outlines", out), `"title": "About █"`, `"destpageposfrom1": 1`)
		if info := harness.Program(t, "pdfinfo", out); strings.Contains(info, "Ann") != keep {
			t.Errorf("with keepMetadata %t, the properties are:\n%s", keep, info)
		}
	}
}

func TestPatternsAndEncryption(t *testing.T) {
	s := start(t)
	locked := encrypted(t, pdfOf(t, s.Dir, "a.pdf", set("R", 12, 72, 700,
		"Mail ann@example.org or ring \\(206\\) 555-0100 by 2024-11-15.", "Card 4111 1111 1111 1111, SSN 123-45-6789, case AB-77.")), "pw")
	result := s.Run("redact-pdf", `{"patterns":["email","phone","card","ssn"],"regex":"(?<=case )\\w+-\\d+","password":"pw"}`, locked)
	contains(t, string(result.Outputs[0].Meta), `"matches":{"card":1,"email":1,"phone":1,"ssn":1,"text":1}`)
	contains(t, squeezed(harness.Program(t, "pdftotext", "-upw", "pw", result.File(), "-")), "Mail █ or ring █ by 2024-11-15.", "case █.")
	s.Try("pdf-to-text", "", result.File()).Fails("needs-password")
}

func TestWhatWasNotSearchedComesFirst(t *testing.T) {
	s := start(t)
	line := set("R", 12, 72, 700, "Dear Zebulon")
	path := pdfOf(t, s.Dir, "a.pdf", line, "612 0 0 792 0 0 cm BI /W 1/H 1/CS/G/BPC 8 ID a EI", line)
	result := s.Run("redact-pdf", `{"terms":["Zebulon"],"pages":"1-2"}`, path).Warns("still matches on page 3")
	contains(t, result.Warnings[0], "NOT SEARCHED: page 2")
	contains(t, string(result.Outputs[0].Meta), `"verified":false`)
	s.Try("redact-pdf", `{"terms":["absent"]}`, path).Fails("target-not-met", "page 2", "ocr")
	s.Try("redact-pdf", "", path).Fails("invalid-options", "terms")
	s.Try("redact-pdf", `{"regex":"("}`, path).Fails("invalid-options", "regex")
}

func TestSurvivingMatchWritesNothing(t *testing.T) {
	s := start(t)
	line := set("R", 12, 72, 700, "Dear Zebulon")
	var f fixture
	tile := f.stream("/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 612 792]/XStep 612/YStep 792/Resources<<"+fonts+">>", line)
	f.page(line, "")
	f.page("/Pattern cs /Tile scn 0 0 612 792 re f", "/Resources<</Pattern<</Tile "+tile+">>>>")
	s.Try("redact-pdf", `{"terms":["Zebulon"]}`, f.save(t, s.Dir, "pattern.pdf")).Fails("failed", "page 2", "no file was written")
	disguised := pdfOf(t, s.Dir, "disguised.pdf", line, "BT /R 12 Tf 72 700 Td /Span<</ActualText(Somebody)>>BDC (Zebulon) Tj EMC ET")
	s.Try("redact-pdf", `{"terms":["Zebulon"]}`, disguised).Fails("failed", "page 2")
	if files := harness.Tree(t, s.Dir); len(files) != 2 {
		t.Errorf("the folder holds %q", files)
	}
}
