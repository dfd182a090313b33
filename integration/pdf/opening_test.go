package pdf_test

import (
	"compress/zlib"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func TestFilesThatViewersOpenAreProcessed(t *testing.T) {
	s := h.Start(t)
	sound := leaflet("p", 2)
	body, _, _ := strings.Cut(sound, "xref\n")
	for name, content := range map[string]string{
		"mail header":      "Content-Type: application/pdf\r\n\r\n" + sound,
		"shifted offsets":  strings.ReplaceAll(sound, "endobj\n", "endobj\r\n"),
		"no table":         body + "trailer <</Root 1 0 R>>",
		"no trailer":       body,
		"table from one":   strings.Replace(sound, "xref\n0 ", "xref\n1 ", 1),
		"wrong lengths":    strings.ReplaceAll(sound, "/Length 3", "/Length 1"),
		"wrong count":      strings.Replace(sound, "/Count 2", "/Count 9", 1),
		"untyped pages":    strings.ReplaceAll(sound, "/Type/Page/", "/Kind/Page/"),
		"padding at end":   sound + strings.Repeat("\x00", 5000),
		"loop in the tree": strings.Replace(sound, "5 0 R ]", "5 0 R 2 0 R]", 1),
	} {
		t.Run(name, func(t *testing.T) {
			wantWords(t, s.Run("organize-pdf", `{"order":"reverse"}`, h.Write(t, s.Dir, name+".pdf", content)).File(), "", "p2 p1")
		})
	}
}

// A page with no type, size or content is nothing to pdfdoc, but PDFium takes any leaf of the tree for a page.
func TestPDFiumGetsALastTry(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "bare.pdf", spell("<</Type/Catalog/Pages 2 0 R>>", "<</Kids[3 0 R]/MediaBox[0 0 300 400]>>", "<</Parent 2 0 R>>"))
	wantWords(t, s.Run("watermark-pdf", `{"text":"kept","angle":"level"}`, file).Warns("has been repaired").File(), "", "kept")
}

func TestDamageIsNeverSilent(t *testing.T) {
	s := h.Start(t)
	sound := leaflet("p", 3)
	for name, content := range map[string]string{"empty.pdf": "", "text.pdf": "hello", "cut.pdf": strings.Split(sound, "(p3)")[0], "head.pdf": sound[:40]} {
		s.Try("unlock-pdf", "", h.Write(t, s.Dir, name, content)).Fails("damaged", name)
	}
	s.Run("unlock-pdf", "", h.Write(t, s.Dir, "gap.pdf", strings.Replace(sound, "5 0 obj", "       ", 1))).Warns("1 of the pages")
	treeless := h.Write(t, s.Dir, "treeless.pdf", strings.Replace(sound, "/Kids", "/Lost", 1))
	wantWords(t, s.Run("unlock-pdf", "", treeless).Warns("Check their order").File(), "", "p1 p2 p3")
}

func TestDecompressionBomb(t *testing.T) {
	var bomb strings.Builder
	w, _ := zlib.NewWriterLevel(&bomb, zlib.BestSpeed)
	for zeros, i := make([]byte, 1<<20), 0; i < 520; i++ {
		_, err := w.Write(zeros)
		h.Check(t, err)
	}
	h.Check(t, w.Close())
	s := h.Start(t)
	file := h.Write(t, s.Dir, "bomb.pdf", sheetOf("/Contents 5 0 R", "", spellStream("/Filter/FlateDecode", bomb.String())))
	s.Try("watermark-pdf", "", file).Fails("limit", "bomb.pdf")
}

func TestSignatureWarning(t *testing.T) {
	s := h.Start(t)
	signed := strings.Replace(leaflet("p", 1), "/Type/Catalog", "/Type/Catalog/AcroForm<</Fields[<</FT/Sig/T(s)/V<</ByteRange[0 1 2 3]/Contents<00>>>>>]>>", 1)
	s.Run("watermark-pdf", "", h.Write(t, s.Dir, "signed.pdf", signed)).Warns("signature")
}

func TestEveryEncryptionIsReadAndKept(t *testing.T) {
	s := h.Start(t)
	plain := h.Write(t, s.Dir, "plain.pdf", furnished("a"))
	for i, kind := range []string{"40", "128 --use-aes=n", "128 --use-aes=y", "128 --use-aes=y --cleartext-metadata", "256 --force-R5", "256"} {
		locked := filepath.Join(s.Dir, fmt.Sprintf("locked%d.pdf", i))
		arguments := "--allow-weak-crypto --object-streams=" + []string{"disable", "generate"}[i%2] + " --encrypt pässe boss " + kind + " --"
		h.Program(t, "qpdf", append(strings.Fields(arguments), plain, locked)...)
		s.Try("organize-pdf", "", locked).Fails("needs-password", filepath.Base(locked))
		s.Try("organize-pdf", `{"password":"passe"}`, locked).Fails("wrong-password")
		edited := s.Run("organize-pdf", `{"order":"2","password":"pässe"}`, locked).File()
		h.Program(t, "qpdf", "--requires-password", edited)
		h.Program(t, "qpdf", "--decrypt", "--password=boss", edited, edited+".open")
		wantWords(t, edited+".open", "", "a2 a-oslo")
		wantWords(t, s.Run("unlock-pdf", `{"password":"boss"}`, locked).File(), "", "a1 a-ann a2 a-oslo")
	}
	h.Program(t, "qpdf", "--requires-password", s.Run("merge-pdf", `{"password":"boss"}`, plain, filepath.Join(s.Dir, "locked5.pdf")).Warns("encrypted").File())
}

func TestProtectAndUnlock(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "p.pdf", leaflet("p", 1))
	locked := s.Run("protect-pdf", `{"password":"open","print":false,"edit":false}`, file).File()
	wantWords(t, locked, "open", "p1")
	report := h.Program(t, "qpdf", "--show-encryption", "--password=open", locked)
	for _, want := range []string{"AESv3", "print low resolution: not allowed", "modify other: not allowed", "extract for any purpose: allowed", "is user password"} {
		if !strings.Contains(report, want) || strings.Contains(report, "is owner password") {
			t.Errorf("want %q, and no owner's rights, in:\n%s", want, report)
		}
	}
	s.Try("protect-pdf", `{"password":"new"}`, locked).Fails("needs-password", "currentPassword")
	wantWords(t, s.Run("protect-pdf", `{"password":"new","currentPassword":"open"}`, locked).File(), "new", "p1")
	s.Try("protect-pdf", `{"password":"same","ownerPassword":"same","copy":false}`, file).Fails("invalid-options", "ownerPassword")

	unlocked := s.Run("unlock-pdf", `{"password":"open"}`, locked)
	if wantWords(t, unlocked.File(), "", "p1"); string(unlocked.Outputs[0].Meta) != `{"removed":["printing","editing"]}` {
		t.Errorf("meta is %s", unlocked.Outputs[0].Meta)
	}
	s.Run("unlock-pdf", "", file).Warns("not encrypted")
}
