package pdfcontent_test

import (
	"strings"
	"testing"
)

const toMarkdown = "document-to-markdown"

func TestDocumentToMarkdownReadsChosenPagesOfALockedPDF(t *testing.T) {
	s := start(t)
	file := encrypted(t, pdfOf(t, s.Dir, "a.pdf", set("R", 11, 72, 700, "Cover"), letterContent()), "sesame")
	s.Try(toMarkdown, "", file).Fails("needs-password")
	result := s.Run(toMarkdown, `{"password":"sesame","pages":"2"}`, file)
	text, marked := strings.CutPrefix(strings.TrimSpace(result.Unwrapped()), "## Page 2\n")
	if !marked {
		t.Errorf("the text does not start with page 2:\n%s", text)
	}
	readsWell(t, toMarkdown, text)
	contains(t, string(result.Data), `"scanned":0`)
}

func TestDocumentToMarkdownReadsAScanOnRequest(t *testing.T) {
	s := startWithOCR(t)
	scan := scanOf(t, s.Dir, "scan.pdf", letterContent(), "")
	contains(t, s.Run(toMarkdown, "", scan).Warns("Set ocr").Unwrapped(), "[No text on this page]")
	result := s.Run(toMarkdown, `{"ocr":true,"languages":["eng"]}`, scan)
	readsWell(t, toMarkdown, strings.Replace(result.Unwrapped(), "## Page 1", "", 1))
	contains(t, string(result.Data), `"scanned":1,"recognised":1`)
	s.Try(toMarkdown, `{"ocr":true,"languages":"zz"}`, scan).Fails("missing-dependency", "it has", "eng")
}
