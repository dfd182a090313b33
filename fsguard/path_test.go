package fsguard

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glovebox-mcp/glovebox/policy"
)

func TestWindowsSpellings(t *testing.T) {
	for _, path := range []string{`C:\`, `c:\docs\console.txt`, `C:\docs\COM10.pdf`, `\\nas\share\a.pdf`} {
		if err := checkWindowsPath(path); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, path := range []string{
		`\\.\PhysicalDrive0`, `\\?\C:\docs\a`, `\??\C:\a`, `C:\docs\a.txt:hidden`, `C:\docs\a.pem::$DATA`, `C:\docs\NUL`, `C:\docs\con .txt`, `C:\docs\lpt²\a`,
		`C:\docs\a.pem.`, `C:\docs\AppData \a`, `C:\docs\a.pe<`,
	} {
		if checkWindowsPath(path) == nil {
			t.Errorf("%s is accepted", path)
		}
	}
}

func FuzzLocate(f *testing.F) {
	dir, _ := policy.RealPath(f.TempDir())
	g := New(&policy.Policy{Home: dir, Folders: []policy.Folder{{Given: dir, Path: dir}}})
	for _, seed := range []string{dir + "/a/../b", "~/.ssh/x", "file://" + dir + "/%2e%2e/x", "~/a\x00", "file:", dir + "2/a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		path, err := g.absolute(given)
		if err == nil {
			path, err = g.resolve(path, false)
		}
		if rest, _ := filepath.Rel(dir, path); err == nil && rest != "." && slices.ContainsFunc(strings.Split(filepath.ToSlash(rest), "/"), policy.IsHidden) {
			t.Errorf("%q reaches %s", given, path)
		}
	})
}

func FuzzResultName(f *testing.F) {
	f.Add("folder", "a/../b")
	f.Add("", strings.Repeat("é", 200)+".txt")
	f.Fuzz(func(t *testing.T, subfolder, name string) {
		names, err := splitName(subfolder, name)
		if err == nil && (!filepath.IsLocal(filepath.Join(names...)) || slices.ContainsFunc(names, func(part string) bool { return len(part) > maxName || part == ".." })) {
			t.Errorf("%q in %q became %q", name, subfolder, names)
		}
	})
}
