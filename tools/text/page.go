package text

import "unicode/utf16"

// Page returns up to limit characters of s from offset on, the offset of the rest
// (0 if there is none) and the length of all of s. It counts UTF-16 code units, as
// MCP clients do, and never divides a character.
func Page(s string, offset, limit int) (page string, next, length int) {
	from, to := -1, len(s)
	for i, r := range s {
		if from < 0 && length >= offset {
			from, offset = i, length
		}
		units := utf16.RuneLen(r)
		if from >= 0 && next == 0 && i > from && length+units-offset > limit {
			to, next = i, length
		}
		length += units
	}
	if from < 0 {
		return "", 0, length
	}
	return s[from:to], next, length
}
