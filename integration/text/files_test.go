package text_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func TestLargeFileNeverPassesThroughTheModel(t *testing.T) {
	s := h.Start(t)
	rows := 1_000_000
	if testing.Short() {
		rows = 50_000
	}
	input := h.Write(t, s.Dir, "people.csv", "id,name,note\n"+strings.Repeat("12345678,Zoë Example,\"a note, of thirty letters\"\n", rows))
	result := s.Call("run-tool", fmt.Sprintf(`{"tool":"csv_to_json","inputs":[%q],"output":%q}`, input, s.Dir)).OK()
	got := h.Decode[[]struct{ Name string }](t, h.Read(t, result.File()))
	if len(got) != rows || got[rows-1].Name != "Zoë Example" || filepath.Ext(result.File()) != ".json" || len(result.Structured) > 1000 {
		t.Errorf("%d rows, and the reply %.1000s", len(got), result.Structured)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	s := h.Start(t)
	for name, content := range map[string]string{"plain": "café", "bom": "\uFEFFcafé", "utf-16": "\xFF\xFEc\x00a\x00f\x00\xE9\x00", "windows": "caf\xE9"} {
		if got := s.Run("case", `{"mode":"upper"}`, h.Write(t, s.Dir, name, content)); got.Unwrapped() != "CAFÉ" || (len(got.Warnings) > 0) != (name == "windows") {
			t.Errorf("%s: %s", name, got.Structured)
		}
	}
	if got := s.Run("base64_encode", "", filepath.Join(s.Dir, "bom")).Unwrapped(); got != "77u/Y2Fmw6k=" {
		t.Errorf("a utility that takes bytes did not get them all: %s", got)
	}
	s.Try("trim", "", h.Write(t, s.Dir, "binary", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\xff\x01")).Fails("unsupported-input", "not a text file")
}

func TestFilePipeline(t *testing.T) {
	s := h.Start(t)
	inputs := []string{h.Write(t, s.Dir, "a.txt", "one"), h.Write(t, s.Dir, "b.txt", "two")}
	s.Try("file-pipeline", `{"steps":[{"tool":"reverse"},{"tool":"zip-files","options":{"level":"huge"}}]}`, inputs...).Fails("invalid-options", "step 2 (zip-files)", "level")
	s.Try("file-pipeline", `{"steps":[{"tool":"zip-files"},{"tool":"pdf-to-text"}]}`, inputs...).Fails("invalid-options", "step 2", "zip-files makes zip")
	s.Try("file-pipeline", `{"steps":[{"tool":"reverse"},{"tool":"json_pretty"},{"tool":"zip-files"}]}`, inputs...).Fails("failed", "step 2 (json_pretty)")

	archive := s.Run("file-pipeline", `{"steps":[{"tool":"reverse"},{"tool":"pipeline","options":{"steps":[`+upper+`]}},{"tool":"zip-files"}]}`, inputs...).File()
	if got := h.Program(t, "unzip", "-p", archive); got != "ENOOWT" || !slices.Equal(h.Tree(t, s.Dir), []string{"a.txt", "archive.zip", "b.txt"}) {
		t.Errorf("the archive holds %q, beside %q", got, h.Tree(t, s.Dir))
	}
	if got := s.Run("file-pipeline", `{"steps":[{"tool":"checksum-calculator"},{"tool":"json_to_yaml"}]}`, inputs[0]).Unwrapped(); !strings.Contains(got, "size: 3") {
		t.Errorf("data did not reach the next step: %s", got)
	}
}
