package js

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"
)

// EncodeURIComponent is JavaScript's function of that name.
func EncodeURIComponent(s string) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if c|0x20-'a' < 26 || c-'0' < 10 || strings.IndexByte("-_.!~*'()", c) >= 0 {
			out = append(out, c)
		} else {
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(out)
}

// DecodeURIComponent is JavaScript's function of that name.
func DecodeURIComponent(s string) (string, error) {
	decoded, err := url.PathUnescape(s)
	if err != nil {
		return "", fmt.Errorf("%w: a literal percent sign must be written %%25", err)
	}
	if !utf8.ValidString(decoded) {
		return "", errors.New("the percent-escapes do not spell UTF-8 text")
	}
	return decoded, nil
}
