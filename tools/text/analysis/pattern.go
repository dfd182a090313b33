package analysis

import (
	"regexp"
	"strings"
	"sync"
)

var compiled sync.Map

// pattern compiles one of this package's own patterns on first use.
func pattern(source string) *regexp.Regexp {
	re, ok := compiled.Load(source)
	if !ok {
		re = regexp.MustCompile(source)
		compiled.Store(source, re)
	}
	return re.(*regexp.Regexp)
}

func matches(source, s string) bool { return pattern(source).MatchString(s) }

// The alphabets that several checks share.
const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	letters   = lowercase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// madeOf reports whether s is one or more characters of alphabet.
func madeOf(alphabet, s string) bool { return s != "" && strings.TrimLeft(s, alphabet) == "" }

func countWhere(items []string, test func(string) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func countRunes(s string, test func(rune) bool) int {
	n := 0
	for _, r := range s {
		if test(r) {
			n++
		}
	}
	return n
}
