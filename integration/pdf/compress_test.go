package pdf_test

import (
	"fmt"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

type compression struct {
	Kept, Fits    bool
	Before, After int64
	Rung          struct{ DPI, Quality int }
	Miss          struct{ Parts int }
}

func TestCompressJudgesByDrawnSize(t *testing.T) {
	s := h.Start(t)
	// The first image is drawn one inch wide, through a form. The second is drawn small, and also across the page.
	file := h.Write(t, s.Dir, "two.pdf", sheetOf("/Resources<</XObject<</F 5 0 R/B 7 0 R>>>>",
		"q 2 0 0 2 0 0 cm /F Do Q q 20 0 0 20 0 0 cm /B Do Q 600 0 0 600 0 200 cm /B Do",
		spellStream("/Subtype/Form/BBox[0 0 99 99]/Matrix[.5 0 0 .5 0 0]/Resources<</XObject<</A 6 0 R>>>>", "72 0 0 72 0 0 cm /A Do"),
		jpegObject(t, 600, 600, 1), jpegObject(t, 600, 600, 2)))
	for options, want := range map[string]string{
		``: "150 rgb 600 rgb", `{"level":"strong","grayscale":true}`: "100 gray 600 gray", `{"level":"light"}`: "600 rgb 600 rgb", `{"dpi":60}`: "60 rgb 500 rgb",
	} {
		result := s.Run("compress-pdf", options, file).File()
		wantWords(t, result, "", "")
		if rows := imageRows(t, result); fmt.Sprint(rows[0][3], " ", rows[0][5], " ", rows[1][3], " ", rows[1][5]) != want {
			t.Errorf("%s gave %v, want %s", options, rows, want)
		}
	}
}

func TestCompressToTarget(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "album.pdf", album(t, 5))
	for _, step := range [][2]int{{200, 80}, {120, 55}, {50, 30}} {
		target := s.Run("compress-pdf", fmt.Sprintf(`{"dpi":%d,"quality":%d}`, step[0], step[1]), file).Outputs[0].Bytes
		out := s.Run("compress-pdf", fmt.Sprintf(`{"target":%d}`, target+target/20), file).Outputs[0]
		if meta := h.Decode[compression](t, out.Meta); !meta.Fits || out.Bytes != target || meta.After != target || meta.Rung.DPI != step[0] {
			t.Errorf("%v fits in %d bytes, but got %s", step, target, out.Meta)
		}
	}
	missed := s.Run("compress-pdf", `{"target":"2kb"}`, file).Warns("was not met").Outputs[0]
	if meta := h.Decode[compression](t, missed.Meta); meta.Fits || meta.Rung.DPI != 50 || meta.Miss.Parts < 2 || meta.Before <= meta.After {
		t.Errorf("meta is %s", missed.Meta)
	}
}

func TestCompressNeverGrows(t *testing.T) {
	s := h.Start(t)
	once := s.Run("compress-pdf", "", h.Write(t, s.Dir, "p.pdf", leaflet("p", 30))).File()
	twice := s.Run("compress-pdf", "", once).Warns("unchanged")
	if !h.Decode[compression](t, twice.Outputs[0].Meta).Kept || string(h.Read(t, twice.File())) != string(h.Read(t, once)) {
		t.Errorf("the original was not kept: %s", twice.Outputs[0].Meta)
	}
}

func TestCompressSharesEqualImagesAndStripsMetadata(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "album.pdf", album(t, 1))
	merged := s.Run("merge-pdf", `{"title":"private"}`, file, file, file).File()
	out := s.Run("compress-pdf", `{"level":"light","stripMetadata":true}`, merged).Outputs[0]
	if one := int64(len(h.Read(t, file))); out.Bytes > one+1000 || len(imageRows(t, out.Path)) != 3 || strings.Contains(laidBare(t, out.Path), "private") {
		t.Errorf("want three pages of one %d-byte image and no title, got %d bytes", one, out.Bytes)
	}
}
