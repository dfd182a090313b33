//go:build unix

package paths_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func link(t *testing.T, target, dir, name string) string {
	t.Helper()
	h.Check(t, os.Symlink(target, filepath.Join(dir, name)))
	return filepath.Join(dir, name)
}

func TestAllowedFolderIsALink(t *testing.T) {
	target := h.Folder(t)
	h.Write(t, target, "a.txt", "abc")
	alias := link(t, target, h.Folder(t), "docs")
	s := serve(t, nil, "--allow", alias+"/")
	for _, folder := range []string{alias, target} {
		if got := save(s, folder+"/a.txt", folder+"/").OK().File(); filepath.Dir(got) != target {
			t.Errorf("the result is %s", got)
		}
	}
}

func TestLinks(t *testing.T) {
	s := h.Start(t)
	outside := h.Folder(t)
	input := h.Write(t, s.Dir, "real/a.txt", "abc")
	if got := nameRead(t, s, link(t, "real/a.txt", s.Dir, "inner")); got != "a.txt" {
		t.Errorf("a link within reads %q", got)
	}
	s.Try(read, "", link(t, h.Write(t, outside, "a", "x"), s.Dir, "out")).Fails("denied", "leads outside")
	s.Try(read, "", link(t, outside+"/absent", s.Dir, "dangling")).Fails("denied", "leads outside")
	s.Try(read, "", link(t, outside, s.Dir, "folder")+"/a").Fails("denied", "leads outside")
	s.Try(read, "", link(t, h.Write(t, s.Dir, ".env", "x"), s.Dir, "innocent")).Fails("denied")
	s.Try(read, "", link(t, "loop", s.Dir, "loop")).Fails("not-found", "circle")
	save(s, input, link(t, outside, s.Dir, "real/exit")+"/").Fails("denied")
	link(t, outside+"/planted", s.Dir, "real/a-reverse.txt")
	if got := save(s, input, s.Dir+"/real/").OK().File(); !strings.HasSuffix(got, "(2).txt") || len(h.Tree(t, outside)) != 1 {
		t.Errorf("a dangling link was written through: %s", got)
	}
}

func TestPipeDoesNotBlock(t *testing.T) {
	s := h.Start(t)
	h.Check(t, syscall.Mkfifo(s.Dir+"/pipe", 0o600))
	s.Try(read, "", s.Dir+"/pipe").Fails("unsupported-input", "not a regular file")
}

func TestResultIsAsPrivateAsItsInput(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	s := h.Start(t)
	for mode, want := range map[os.FileMode]os.FileMode{0o400: 0o600, 0o640: 0o640, 0o777: 0o644} {
		input := h.Write(t, s.Dir, mode.String(), "x")
		h.Check(t, os.Chmod(input, mode))
		if info, err := os.Stat(save(s, input, s.Dir).OK().File()); err != nil || info.Mode() != want {
			t.Errorf("from %v: got %v, %v", mode, info.Mode(), err)
		}
	}
}
