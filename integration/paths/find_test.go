package paths_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

type listing struct {
	Folders    []string
	Files      []struct{ Path string }
	NextOffset int
}

func TestFindFiles(t *testing.T) {
	home := h.Folder(t)
	for age, name := range []string{
		"Documents/Invoice March.PDF", "Documents/2023/old/invoice.pdf", "loose.png", "Documents/2023/Re\u0301sume\u0301.docx",
		"Documents/.trash/invoice.pdf", "Documents/invoice.pem", "Documents/invoice.key", ".ssh/invoice", "Documents/secret/invoice.pdf",
	} {
		changed := time.Now().Add(-time.Duration(age)*48*time.Hour - time.Hour)
		h.Check(t, os.Chtimes(h.Write(t, home, name, "x"), changed, changed))
	}
	s := serve(t, homeAt(home), "--deny", "secret")
	find := func(options string, folders ...string) (string, listing) {
		found := h.Decode[listing](t, s.Run("find-files", options, folders...).Data)
		var names []string
		for _, file := range found.Files {
			names = append(names, filepath.Base(file.Path))
		}
		return strings.Join(names, "|"), found
	}
	if names, found := find(""); names != "" || len(found.Folders) != 1 || found.Folders[0] != home {
		t.Errorf("with no arguments: %+v", found)
	}
	for options, want := range map[string]string{
		`{"name":"INVOICE"}`:                    "Invoice March.PDF|invoice.pdf",
		`{"name":"résumé"}`:                     "Re\u0301sume\u0301.docx",
		`{"glob":"2023/**/*.{pdf,docx}"}`:       "invoice.pdf|Re\u0301sume\u0301.docx",
		`{"kind":["image","pdf"],"after":"3d"}`: "Invoice March.PDF|invoice.pdf",
		`{"kind":"image","before":"3d"}`:        "loose.png",
		`{"kind":"pdf","limit":1,"offset":1}`:   "invoice.pdf",
	} {
		if got, _ := find(options); got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
	if _, found := find(`{"kind":"pdf","limit":1}`); found.NextOffset != 1 {
		t.Errorf("the next offset is %d", found.NextOffset)
	}
	if got, _ := find(`{"sort":"name"}`, "~/Documents"); got != "2023|Invoice March.PDF" {
		t.Errorf("a plain listing gives %q", got)
	}
	if prose := s.Run("find-files", `{"name":"loose"}`).Prose(); !strings.Contains(prose, "<file-content-") {
		t.Errorf("names are not wrapped: %s", prose)
	}
	s.Try("find-files", "", "~/.ssh").Fails("denied")
	s.Try("find-files", `{"after":"lately"}`).Fails("invalid-options", "after")
}
