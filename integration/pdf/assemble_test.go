package pdf_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

type qpdfBookmark struct {
	Title string
	Page  int `json:"destpageposfrom1"`
	Kids  []qpdfBookmark
}

// wantFurniture checks the bookmarks and form fields that qpdf finds, and their pages.
func wantFurniture(t *testing.T, path, bookmarks, fields string) {
	t.Helper()
	found := h.Decode[struct {
		Outlines []qpdfBookmark
		AcroForm struct {
			Fields []struct {
				FullName, Value string
				Page            int `json:"pageposfrom1"`
			}
		}
	}](t, []byte(h.Program(t, "qpdf", "--json", "--json-key=outlines", "--json-key=acroform", path)))
	if got := fmt.Sprint(found.Outlines); got != bookmarks {
		t.Errorf("bookmarks are %s, want %s", got, bookmarks)
	}
	if got := fmt.Sprint(found.AcroForm.Fields); got != fields {
		t.Errorf("fields are %s, want %s", got, fields)
	}
}

func TestMergeKeepsWhatBelongsToPages(t *testing.T) {
	s := h.Start(t)
	a, b := h.Write(t, s.Dir, "a.pdf", furnished("a")), h.Write(t, s.Dir, "b.pdf", furnished("b"))
	merged := s.Run("merge-pdf", `{"bookmarks":true}`, a, b).Warns(`"person" to "person_2"`).File()
	wantWords(t, merged, "", "a1 a-ann a2 a-oslo b1 b-ann b2 b-oslo")
	wantFurniture(t, merged, "[{a 1 [{a-start 1 []} {a-end 2 []}]} {b 3 [{b-start 3 []} {b-end 4 []}]}]",
		"[{person.name u:a-ann 1} {person.town u:a-oslo 2} {person_2.name u:b-ann 3} {person_2.town u:b-oslo 4}]")
	if links := h.Program(t, "pdftohtml", "-xml", "-stdout", "-i", merged); !strings.Contains(links, `#2">a1`) || !strings.Contains(links, `#4">b1`) {
		t.Errorf("a link does not lead to its own document's second page:\n%s", links)
	}
	for page, source := range map[int]string{1: a, 3: b} {
		if got, want := inked(popplerPage(t, merged, page)), inked(popplerPage(t, source, 1)); got != want {
			t.Errorf("page %d has ink in %v, want %v: its layer should stay hidden", page, got, want)
		}
	}
	if got := strings.Join(strings.Fields(h.Program(t, "pdfinfo", "-struct-text", merged)), " "); got != `H1 (block) "a1" P (block) "a2" H1 (block) "b1" P (block) "b2"` {
		t.Errorf("the tags are %s", got)
	}
	if got := h.Program(t, "pdfdetach", "-list", merged); !strings.HasPrefix(got, "2 embedded") {
		t.Errorf("attachments: %s", got)
	}
}

func TestMergeTakesImagesAndNamesTheInputAtFault(t *testing.T) {
	s := h.Start(t)
	a, wide := h.Write(t, s.Dir, "a.pdf", leaflet("a", 1)), h.Write(t, s.Dir, "wide.jpg", jpegBytes(t, snapshot(1600, 400, 1)))
	info := h.Program(t, "pdfinfo", "-l", "2", s.Run("merge-pdf", `{"title":"Bündel"}`, a, wide).File())
	if !strings.Contains(info, "841.89 x 210.47") || !strings.Contains(info, "Bündel") {
		t.Errorf("want an A4-wide second page and the title:\n%s", info)
	}
	s.Try("merge-pdf", "", a, h.Write(t, s.Dir, "letter.pdf", "Dear Ann")).Fails("damaged", "letter.pdf")
}

func TestSplitNamesAndContents(t *testing.T) {
	s := h.Start(t)
	for options, want := range map[string][]string{
		`{"ranges":"2,1-3,5-4,odd"}`: {"page-2:p2", "pages-1-3:p1 p2 p3", "pages-5-4:p5 p4", "pages-1_3_5:p1 p3 p5"},
		`{"every":3}`:                {"pages-1-3:p1 p2 p3", "pages-4-5:p4 p5"},
		``:                           {"page-1:p1", "page-2:p2", "page-3:p3", "page-4:p4", "page-5:p5"},
	} {
		outputs := s.Run("split-pdf", options, h.Write(t, s.Dir, fmt.Sprintf("%d/p.pdf", len(want)), leaflet("p", 5))).Outputs
		if len(outputs) != len(want) {
			t.Fatalf("%s gave %d files, want %d", options, len(outputs), len(want))
		}
		for i, out := range outputs {
			label, words, _ := strings.Cut(want[i], ":")
			if wantWords(t, out.Path, "", words); filepath.Base(out.Path) != "p-"+label+".pdf" {
				t.Errorf("%s is not named for %s", out.Path, label)
			}
		}
	}
	s.Try("split-pdf", `{"ranges":"4-6"}`, h.Write(t, s.Dir, "short.pdf", leaflet("p", 5))).Fails("invalid-options", "short.pdf")
}

func TestSplitBySizeLeavesOtherPagesImagesBehind(t *testing.T) {
	s := h.Start(t)
	content := album(t, 5)
	file, limit := h.Write(t, s.Dir, "album.pdf", content), int64(len(content)/2)
	var counts []int
	for _, out := range s.Run("split-pdf", fmt.Sprintf(`{"maxSize":%d}`, limit), file).Outputs {
		if counts = append(counts, len(imageRows(t, out.Path))); out.Bytes > limit {
			t.Errorf("%s has %d bytes, over %d", out.Path, out.Bytes, limit)
		}
	}
	if !slices.Equal(counts, []int{2, 2, 1}) {
		t.Errorf("the parts show %v images, want 2, 2 and 1", counts)
	}
	s.Run("split-pdf", `{"maxSize":"1kb"}`, file).Warns("pages 1-5")
}

func TestRemovedPageLeavesNoTrace(t *testing.T) {
	s := h.Start(t)
	result := s.Run("delete-pdf-pages", `{"remove":"2"}`, h.Write(t, s.Dir, "a.pdf", furnished("secret"))).File()
	wantFurniture(t, result, "[{secret-start 1 []}]", "[{person.name u:secret-ann 1}]")
	bare := laidBare(t, result)
	for _, trace := range []string{"secret2", "secret-end", "secret-oslo", "secret-alt", "/Link"} {
		if strings.Contains(bare, trace) {
			t.Errorf("%s is still in the file", trace)
		}
	}
}

func TestOrganize(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "p.pdf", leaflet("p", 4))
	result := s.Run("organize-pdf", `{"order":"3,1,3,2","remove":2,"rotate":90,"rotatePages":"1"}`, file).Warns("page 4").File()
	wantWords(t, result, "", "p3 p1 p3")
	if widths := []int{popplerPage(t, result, 1).Bounds().Dx(), popplerPage(t, result, 2).Bounds().Dx()}; !slices.Equal(widths, []int{300, 400}) {
		t.Errorf("widths are %v: only the original first page should be turned", widths)
	}
	s.Try("organize-pdf", `{"remove":"all"}`, file).Fails("invalid-options", "no pages")

	reversed := s.Run("organize-pdf", `{"order":"reverse"}`, h.Write(t, s.Dir, "a.pdf", furnished("a"))).File()
	wantFurniture(t, reversed, "[{a-start 2 []} {a-end 1 []}]", "[{person.town u:a-oslo 1} {person.name u:a-ann 2}]")
	if labels := strings.Join(strings.Fields(h.Program(t, "qpdf", "--json", "--json-key=pagelabels", reversed)), ""); !strings.Contains(labels, `"index":0,"label":{"/S":"/r","/St":2}`) {
		t.Errorf("the first page should still be ii: %s", labels)
	}
}

func TestTwoThousandPages(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "long.pdf", leaflet("p", 2000))
	outputs := s.Run("split-pdf", `{"every":1999}`, s.Run("merge-pdf", "", file, file).File()).Outputs
	wantWords(t, outputs[len(outputs)-1].Path, "", "p1999 p2000")
}
