package redact

import (
	"regexp"
	"strings"
	"sync"
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A number or an address may be broken across lines, so \n counts as a separator.
var (
	emailShape      = lazily(`[\pL\pN_%+-](?:[\pL\pM\pN_%+'-]|\.|-\n)*\n?@\n?(?:[\pL\pM\pN-]+(?:-\n[\pL\pN-]+)?\.)*[\pL\pM\pN-]+\n?\.\n?\pL{2,}`)
	ssnShape        = lazily(`\d{3}(?:-\n?\d\d-\n?|\s\d\d\s)\d{4}`)
	digitGroups     = lazily(`\d+(?:(?:-\n?|\s)\d+)*`)
	digitRun        = lazily(`\d+`)
	phoneGroups     = lazily(`(?:\+ ?\d+[\s.-]?)?(?:\(\+?\d{1,5}\)[\s.-]?)?\d+(?:(?:-\n?|[\s.])\d+)*`)
	punctuatedPhone = lazily(`(?:\+\d+[ .-]?)?(?:\(\d+\)[ .-]?)?\d+(?:[.-]\d+)+`)
	referenceStart  = lazily(`[A-Z]{2}-$`) // as in INV-2024-0042
	dateShape       = lazily(`^(?:(?:19|20)\d\d[ .-][0-3]?\d[ .-][0-3]?\d|[0-3]?\d[ .-][0-3]?\d[ .-](?:19|20)\d\d|(?:19|20)\d\d[ -](?:19|20)\d\d)(?:\D|$)`)
)

// detect returns the spans of one kind of personal data.
func detect(name, text string) (spans [][]int) {
	switch name {
	case "email":
		return emailShape().FindAllStringIndex(text, -1)
	case "ssn":
		for _, span := range ssnShape().FindAllStringIndex(text, -1) {
			d := digitsOf(text[span[0]:span[1]])
			if isWholeNumber(text, span[0], span[1]) && d[:3] != "000" && d[:3] != "666" && d[0] != '9' && d[3:5] != "00" && d[5:] != "0000" {
				spans = append(spans, span)
			}
		}
	case "card":
		for _, run := range digitGroups().FindAllStringIndex(text, -1) {
			spans = append(spans, numbersIn(text, run, isCard)...)
		}
	case "phone":
		for _, run := range phoneGroups().FindAllStringIndex(text, -1) {
			spans = append(spans, phonesIn(text, run)...)
		}
	}
	return spans
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// isWholeNumber reports whether no other digit runs on from a span, directly or after a hyphen.
func isWholeNumber(text string, start, end int) bool {
	before, after := strings.TrimSuffix(text[:start], "-"), strings.TrimPrefix(text[end:], "-")
	return digitsOf(before[max(0, len(before)-1):]+after[:min(1, len(after))]) == ""
}

// numbersIn finds the numbers in a run of digit groups, where a card may be followed by its expiry date, or by the next row of a table.
func numbersIn(text string, run []int, accept func(number string) bool) (spans [][]int) {
	const maxGroups = 19
	groups := digitRun().FindAllStringIndex(text[run[0]:run[1]], -1)
	for i, first := range groups {
		for j := min(len(groups), i+maxGroups) - 1; j >= i; j-- {
			if start, end := run[0]+first[0], run[0]+groups[j][1]; isWholeNumber(text, start, end) && accept(text[start:end]) {
				spans = append(spans, []int{start, end})
				break
			}
		}
	}
	return spans
}

// isCard checks a number's length and its Luhn sum (ISO/IEC 7812-1).
func isCard(number string) bool {
	digits, sum := digitsOf(number), 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = 2*d%10 + d/5
		}
		sum += d
	}
	return len(digits) >= 13 && len(digits) <= 19 && sum%10 == 0
}

// phonesIn finds the telephone numbers in a run of digit groups. A run that is too long for one
// may be a column of them, or one beside other figures, so it is tried in smaller parts.
func phonesIn(text string, run []int) (spans [][]int) {
	number := text[run[0]:run[1]]
	// Figures on successive lines are one number only if a code or a hyphen says so.
	joined := !strings.Contains(number, "\n") || strings.ContainsAny(number, "+(") || strings.Contains(number, "-\n")
	switch whole := joined && isPhone(number); {
	case whole && (number[0] == '+' || number[0] == '('):
		return [][]int{run}
	case whole && (!standsAlone(text, run[0], run[1]) && digitsOf(number) == number || referenceStart().MatchString(text[max(0, run[0]-3):run[0]])):
		return nil
	case whole:
		return [][]int{run}
	}
	if strings.Contains(number, "\n") {
		at := run[0]
		for line := range strings.SplitSeq(number, "\n") {
			spans = append(spans, phonesIn(text, []int{at, at + len(line)})...)
			at += len(line) + 1
		}
		return spans
	}
	for _, span := range punctuatedPhone().FindAllStringIndex(number, -1) {
		if start, end := run[0]+span[0], run[0]+span[1]; isPhone(text[start:end]) && isWholeNumber(text, start, end) {
			spans = append(spans, []int{start, end})
		}
	}
	return spans
}

func isPhone(number string) bool {
	digits := len(digitsOf(number))
	isDecimal := strings.Count(number, ".") == 1 && len(number) == digits+1 && strings.IndexByte(number, '.') != 3
	return digits >= 7 && digits <= 15 && !isDecimal && !dateShape().MatchString(number) && ssnShape().FindString(number) != number
}
