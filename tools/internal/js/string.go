package js

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// IsSpace reports whether r is JavaScript whitespace, which has U+FEFF and lacks U+0085.
func IsSpace(r rune) bool {
	return r == 0xFEFF || r != 0x85 && unicode.IsSpace(r)
}

// Trim removes whitespace from both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, IsSpace) }

// Fields splits s at runs of whitespace.
func Fields(s string) []string { return strings.FieldsFunc(s, IsSpace) }

// RemoveSpace returns s without any whitespace.
func RemoveSpace(s string) string {
	return strings.Map(func(r rune) rune {
		if IsSpace(r) {
			return -1
		}
		return r
	}, s)
}

// Length returns the length of s in UTF-16 code units.
func Length(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// Prefix returns the longest start of s that has at most n code units and splits no character.
func Prefix(s string, n int) string {
	for i, r := range s {
		if n -= utf16.RuneLen(r); n < 0 {
			return s[:i]
		}
	}
	return s
}

// Units returns s as UTF-16.
func Units(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for _, r := range s {
		units = utf16.AppendRune(units, r)
	}
	return units
}

// FromUnits returns the text of UTF-16 units. A lone surrogate becomes U+FFFD.
func FromUnits(units []uint16) string { return string(utf16.Decode(units)) }

// Compare orders a and b by code unit, as JavaScript's < and default sort do.
func Compare(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	if i == len(a) || i == len(b) {
		return len(a) - len(b)
	}
	// U+E000 to U+FFFF lead with EE or EF, and sort after the surrogates that longer characters use.
	if x, y := a[i], b[i]; x >= 0xEE && y >= 0xEE && (x >= 0xF0) != (y >= 0xF0) {
		return int(y) - int(x)
	}
	return int(a[i]) - int(b[i])
}

// Lossy decodes b as the WHATWG UTF-8 decoder does: one leading byte order mark
// is dropped, and each maximal invalid subpart becomes one U+FFFD.
func Lossy(b []byte) string {
	b = bytes.TrimPrefix(b, []byte("\xEF\xBB\xBF"))
	if utf8.Valid(b) {
		return string(b)
	}
	out := make([]byte, 0, len(b)+len(b)/2)
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if r == utf8.RuneError && size == 1 {
			// FullRune is false exactly for a proper prefix of a valid sequence.
			for size < len(b) && !utf8.FullRune(b[:size+1]) {
				size++
			}
		}
		out = utf8.AppendRune(out, r)
		b = b[size:]
	}
	return string(out)
}
