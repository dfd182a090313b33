package document_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

type parts map[string]string

func (p parts) zip(t *testing.T) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range p {
		entry, err := w.Create(name)
		h.Check(t, err)
		_, err = io.WriteString(entry, content)
		h.Check(t, err)
	}
	h.Check(t, w.Close())
	return out.Bytes()
}

// relations takes "type target" for each, and gives them the ids r0, r1 and so on.
func relations(pairs ...string) string {
	out := "<Relationships>"
	for i, pair := range pairs {
		kind, target, _ := strings.Cut(pair, " ")
		out += fmt.Sprintf(`<Relationship Id="r%d" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target="%s"/>`, i, kind, target)
	}
	return out + "</Relationships>"
}

// reads checks that the text has each piece, in order.
func reads(t *testing.T, result h.Result, pieces ...string) {
	t.Helper()
	rest := result.Unwrapped()
	for _, piece := range pieces {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", piece, result.Unwrapped())
		}
	}
}
