package archive_test

import (
	"archive/zip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

// prose returns n bytes that repeat themselves at every distance.
func prose(n int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var b strings.Builder
	for b.Len() < n {
		fmt.Fprintf(&b, "word%d ", random.IntN(900))
	}
	return b.String()[:n]
}

func noise(n int) string {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // never fails
	return string(data)
}

// headers has Info-ZIP test an archive, and returns its entries by name.
func headers(t *testing.T, file string) (names []string, byName map[string]zip.FileHeader) {
	t.Helper()
	h.Program(t, "unzip", "-tq", file)
	r, err := zip.OpenReader(file)
	h.Check(t, err)
	byName = map[string]zip.FileHeader{}
	for _, f := range r.File {
		names, byName[f.Name] = append(names, f.Name), f.FileHeader
	}
	h.Check(t, r.Close())
	return names, byName
}

func TestZipKeepsContentAtEveryLevelAndBlockBoundary(t *testing.T) {
	s := h.Start(t)
	contents := map[string]string{
		"empty.txt": "", "one.txt": "x", "block.txt": prose(1 << 20), "over.txt": prose(1<<20 + 1), "blocks.txt": prose(3 << 20),
		"noise.bin": noise(2<<20 + 5), "photo.JPG": prose(1<<20 + 9),
	}
	var files []string
	for name, content := range contents {
		files = append(files, h.Write(t, s.Dir, name, content))
	}
	for level, methods := range map[string][2]uint16{"store": {zip.Store, zip.Store}, "normal": {zip.Deflate, zip.Store}, "max": {zip.Deflate, zip.Deflate}} {
		file := s.Run("zip-files", `{"level":"`+level+`"}`, files...).File()
		_, entries := headers(t, file)
		if got := [2]uint16{entries["blocks.txt"].Method, entries["photo.JPG"].Method}; got != methods {
			t.Errorf("%s: methods are %v, want %v", level, got, methods)
		}
		for name, content := range contents {
			if h.Program(t, "unzip", "-p", file, name) != content {
				t.Errorf("%s: %s came back changed", level, name)
			}
		}
	}
}

func TestZipKeepsAFoldersTreeTimesAndModes(t *testing.T) {
	s := h.Start(t)
	script := h.Write(t, s.Dir, "site.v2/bin/run.sh", "#!/bin/sh\n")
	then := time.Date(2019, 3, 4, 5, 6, 7, 0, time.UTC)
	h.Check(t, os.Chtimes(script, then, then))
	h.Check(t, os.Chmod(script, 0o755))
	h.Check(t, os.Mkdir(filepath.Join(s.Dir, "site.v2", "empty"), 0o755))
	for _, name := range []string{"résumé.txt", ".env", "server.pem", "Thumbs.db"} {
		h.Write(t, s.Dir, "site.v2/"+name, name)
	}
	file := s.Run("zip-files", "", filepath.Join(s.Dir, "site.v2")).Warns("hidden").Warns("1 system file").File()
	names, entries := headers(t, file)
	slices.Sort(names)
	if want := []string{"site.v2/", "site.v2/bin/", "site.v2/bin/run.sh", "site.v2/empty/", "site.v2/résumé.txt"}; !slices.Equal(names, want) || filepath.Base(file) != "site.v2.zip" {
		t.Errorf("%s holds %q, want %q", file, names, want)
	}
	if e := entries["site.v2/bin/run.sh"]; !e.Modified.Equal(then) || e.Mode() != 0o755 {
		t.Errorf("the script has time %v and mode %v", e.Modified, e.Mode())
	}
}

func TestZipNames(t *testing.T) {
	s := h.Start(t)
	a, b := h.Write(t, s.Dir, "a/notes.txt", "a"), h.Write(t, s.Dir, "b/Notes.txt", "b")
	for want, result := range map[string]h.Result{
		"notes.zip":   s.Run("zip-files", "", a),
		"archive.zip": s.Run("zip-files", "", a, b),
		"q1-q2.zip":   s.Run("zip-files", `{"name":"q1/q2.ZIP"}`, a),
	} {
		if got := filepath.Base(result.File()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if names, _ := headers(t, filepath.Join(s.Dir, "a", "archive.zip")); !slices.Equal(names, []string{"notes.txt", "Notes (2).txt"}) {
		t.Errorf("entries are %q", names)
	}
	s.Try("zip-files", "", h.Write(t, s.Dir, "Thumbs.db", "x")).Fails("invalid-options", "nothing to zip")
}

func TestAFolderOfManySmallFilesIsZippedAndListed(t *testing.T) {
	h.Require(t, "unzip")
	s := h.Start(t)
	const count = 2000
	for i := range count {
		h.Write(t, s.Dir, fmt.Sprintf("many/%d/%d.txt", i%20, i), "x")
	}
	file := s.Run("zip-files", "", filepath.Join(s.Dir, "many")).File()
	if got := strings.Count(h.Program(t, "unzip", "-t", file), ".txt"); got != count {
		t.Errorf("unzip tested %d files", got)
	}
	listing := s.Run("unzip-files", `{"list":true}`, file).Warns("the text lists them all")
	if got := h.Decode[report](t, listing.Data); got.Entries != count || len(listing.Data) > 20_000 {
		t.Errorf("the listing counts %d files, in %d bytes of data", got.Entries, len(listing.Data))
	}
}
