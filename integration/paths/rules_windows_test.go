package paths_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func TestWindowsSpellings(t *testing.T) {
	s := h.Start(t)
	file := h.Write(t, s.Dir, "a.txt", "abc")
	for _, path := range []string{strings.ToLower(file[:1]) + file[1:], strings.ToUpper(file), filepath.ToSlash(file), "file:///" + strings.ToLower(file[:1]) + "%3A" + filepath.ToSlash(file[2:])} {
		s.Run(read, "", path)
	}
	key := h.Write(t, s.Dir, "server.pem", "x")
	for _, path := range []string{`\\?\` + file, file + ":stream", key + ".", key + "::$DATA", s.Dir + `\NUL`, s.Dir + `\con.txt`} {
		s.Try(read, "", path).Fails("denied")
	}
}

func TestShortNames(t *testing.T) {
	s := h.Start(t)
	for name, allowed := range map[string]bool{".hidden folder/a.txt": false, "credentials.json": false, "a long visible name.txt": true} {
		path := h.Write(t, s.Dir, name, "x")
		buffer := make([]uint16, 1024)
		_, err := windows.GetShortPathName(windows.StringToUTF16Ptr(path), &buffer[0], uint32(len(buffer)))
		h.Check(t, err)
		parts := strings.Split(windows.UTF16ToString(buffer), `\`)
		short := filepath.Join(s.Dir, filepath.Join(parts[len(parts)-1-strings.Count(name, "/"):]...))
		if short == path {
			t.Skip("this disk has no short names")
		}
		if result := s.Try(read, "", short); allowed {
			result.OK()
		} else {
			result.Fails("denied")
		}
	}
}

func TestJunctions(t *testing.T) {
	s := h.Start(t)
	outside := h.Folder(t)
	h.Write(t, outside, "a.txt", "x")
	junction := filepath.Join(s.Dir, "junction")
	h.Execute(t, exec.Command("cmd", "/c", "mklink", "/J", junction, outside))
	if _, err := os.Stat(junction + `\a.txt`); err != nil {
		t.Skip("junctions cannot be made here")
	}
	s.Try(read, "", junction+`\a.txt`).Fails("denied", "leads outside")
}
