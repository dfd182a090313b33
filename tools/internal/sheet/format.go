package sheet

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const secondsInDay = 24 * 60 * 60

// A NumberFormat is what a cell's format says about the meaning of its number.
// Rounding, grouping and currency signs are left out, so that no digit is lost.
type NumberFormat struct {
	date, clock, elapsed, percent, from1904 bool
	// digits is the width that a code such as a postal one is padded to with zeros.
	digits int
}

// builtInFormat gives a code that means the same as a numbered one (ECMA-376, part 1, section 18.8.30).
func builtInFormat(id int) string {
	within := func(from, to int) bool { return id >= from && id <= to }
	switch {
	case id == 9, id == 10:
		return "0%"
	case id == 22:
		return "yyyy hh"
	case id == 46:
		return "[h]"
	case within(18, 21), within(32, 35), id == 45, id == 47:
		return "hh"
	case within(14, 17), within(27, 36), within(50, 58):
		return "yyyy"
	}
	return ""
}

// ParseFormat reads a format code, for a workbook whose days count from 1900 or from 1904.
func ParseFormat(code string, from1904 bool) NumberFormat {
	f := NumberFormat{from1904: from1904}
	if len(code) > 1 && len(code) < 30 && strings.Trim(code, "0") == "" {
		f.digits = len(code)
	}
	month := false
	for code = strings.ReplaceAll(strings.ToLower(code), "general", ""); code != "" && code[0] != ';'; {
		c := code[0]
		switch code = code[1:]; c {
		case '"':
			_, code, _ = strings.Cut(code, `"`)
		case '\\', '_', '*':
			code = code[min(1, len(code)):]
		case '[':
			var inside string
			inside, code, _ = strings.Cut(code, "]")
			f.elapsed = f.elapsed || inside != "" && strings.Trim(inside, "hms") == ""
		case 'y', 'd':
			f.date = true
		case 'h', 's':
			f.clock = true
		case 'm':
			month = true
		case '%':
			f.percent = true
		}
	}
	f.date = f.date || month && !f.clock
	return f
}

// Show returns the text for a stored number. What is no number comes back as it is.
func (f NumberFormat) Show(stored string) string {
	timed := f.date || f.clock || f.elapsed
	if !timed && !f.percent && f.digits == 0 && isShortest(stored) {
		return stored
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	const lastDay = 2958465 // 9999-12-31
	switch seconds := int64(math.Round(math.Abs(n) * secondsInDay)); {
	case err != nil:
		return stored
	case f.percent:
		return Significant(100*n, 15) + "%"
	case f.digits > 0 && n >= 0 && n == math.Trunc(n):
		return fmt.Sprintf("%0*.0f", f.digits, n)
	case !timed || !(math.Abs(n) < lastDay+1) || n < 0 && !f.elapsed && !f.date:
		return Significant(n, 15)
	case n < 0 && f.elapsed:
		return "-" + duration(seconds)
	case f.elapsed, !f.date && n < 366:
		return duration(seconds)
	}
	return f.moment(n)
}

func (f NumberFormat) moment(days float64) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if f.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days >= 1 && days < 60 {
		days++ // Excel counts a 29 February 1900 that never was
	}
	t := time.Unix(epoch.Unix()+int64(math.Round(days*secondsInDay)), 0).UTC()
	if !f.clock {
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05")
}

func duration(seconds int64) string {
	return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// isShortest reports whether rounding would leave a stored number as it is, which is true of most.
func isShortest(stored string) bool {
	for i := range len(stored) {
		if c := stored[i]; c > '9' || c == '.' && stored[len(stored)-1] == '0' {
			return false
		}
	}
	return len(stored) <= 15
}

// Significant spells n to that many significant digits, with an exponent only if it is huge or tiny.
func Significant(n float64, digits int) string {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', digits-1, 64), 64) // out of range, it gives an infinity
	if size := math.Abs(n); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}
