package archive

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A nameSet hands out paths that differ even on a disk that ignores case and
// Unicode form. It holds the last number that was tried for each.
type nameSet map[string]int

// claim returns name or, if that is taken, the first free one of "name (2)", "name (3)" and so on.
func (s nameSet) claim(name string, folder bool) string {
	ext := path.Ext(name)
	if folder || ext == path.Base(name) {
		ext = ""
	}
	key, free := fold(name), name
	for s[fold(free)] > 0 {
		s[key]++
		free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, ext), s[key], ext)
	}
	s[fold(free)] = 1
	return free
}

func fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// replaceRunes replaces control characters, and those in unwanted.
func replaceRunes(s, unwanted string, with rune) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(unwanted, r) {
			return with
		}
		return r
	}, s)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
