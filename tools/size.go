package tools

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Size is a number of bytes. As an option, zero means that none was given.
type Size int64

// ParseSize reads a size such as "2048", "100kb" or "2.5 MiB". kb, mb and gb are powers of 1,000.
func ParseSize(s string) (Size, error) {
	text := strings.ToLower(strings.TrimSpace(s))
	unit := strings.TrimLeft(text, "0123456789.")
	digits := text[:len(text)-len(unit)]
	unit = strings.TrimSpace(unit)
	scale := map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}[unit]
	n, err := strconv.ParseFloat(digits, 64)
	// The half byte rounds kb and mb; the sliver keeps 4.35gb from flooring one byte short.
	bytes := math.Floor(n*scale + 1e-4)
	if unit == "kb" || unit == "mb" {
		bytes = math.Floor(n*scale + 0.5)
	}
	if err != nil || digits[0] == '.' || strings.HasSuffix(digits, ".") || bytes < 1 || bytes > 1<<53 {
		return 0, fmt.Errorf("%q is not a size; write a number of bytes, or one such as 500kb, 2.5mb or 1gib", s)
	}
	if (unit == "kb" || unit == "mb") && bytes > 10e9 {
		return 0, fmt.Errorf("%q is above 10 GB; write it in gb", s)
	}
	return Size(bytes), nil
}

func (s Size) String() string {
	switch n := float64(s); {
	case s < 1000:
		return fmt.Sprintf("%d B", int64(s))
	case n < 999_500:
		return fmt.Sprintf("%.0f KB", n/1e3)
	case n < 9_995_000:
		return fmt.Sprintf("%.2f MB", n/1e6)
	case n < 999_950_000:
		return fmt.Sprintf("%.1f MB", n/1e6)
	default:
		return fmt.Sprintf("%.2f GB", n/1e9)
	}
}

// SetOption implements [OptionValue].
func (s *Size) SetOption(value json.RawMessage) (err error) {
	*s, err = ParseSize(Scalar(value))
	return err
}

// OptionSchema implements [OptionValue].
func (*Size) OptionSchema() Schema {
	return Schema{AnyOf: []Schema{{Type: "string"}, {Type: "integer"}}}
}
