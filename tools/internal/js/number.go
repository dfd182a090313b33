package js

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

const maxSafeInteger = 1<<53 - 1

// FormatNumber prints f as JavaScript's String(f) does.
func FormatNumber(f float64) string {
	switch abs := math.Abs(f); {
	case f == 0:
		return "0"
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case abs >= 1e-6 && abs < 1e21:
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	return mantissa + "e" + exponent[:1] + strings.TrimLeft(exponent[1:], "0")
}

// ToFixed prints f as f.toFixed(digits) does: an exact tie rounds away from zero, where Go rounds it to even.
func ToFixed(f float64, digits int) string {
	if math.IsNaN(f) || math.Abs(f) >= 1e21 {
		return FormatNumber(f)
	}
	s := new(big.Rat).SetFloat64(math.Abs(f)).FloatString(digits)
	if f < 0 {
		return "-" + s
	}
	return s
}

// Round rounds as Math.round does: a half goes toward positive infinity.
func Round(f float64) float64 {
	floor := math.Floor(f)
	if f-floor >= 0.5 {
		return floor + 1
	}
	return floor
}

// ToNumber converts s as Number(s) does. Blank text is 0; text that is no number is NaN.
func ToNumber(s string) float64 {
	s = Trim(s)
	switch s {
	case "":
		return 0
	case "Infinity", "+Infinity":
		return math.Inf(1)
	case "-Infinity":
		return math.Inf(-1)
	}
	if len(s) > 2 && s[0] == '0' && strings.ContainsRune("xXoObB", rune(s[1])) {
		n, ok := new(big.Int).SetString(s, 0)
		if !ok || strings.Contains(s, "_") {
			return math.NaN()
		}
		f, _ := n.Float64()
		return f
	}
	if strings.Trim(s, "0123456789+-.eE") != "" || strings.ContainsAny(s, "_xX") {
		return math.NaN()
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil && !math.IsInf(f, 0) {
		return math.NaN()
	}
	return f
}

// NumberOf returns the value of a decimal literal, keeping the digits of a big integer.
func NumberOf(literal string) Value {
	f := ToNumber(literal)
	if digits := strings.TrimLeft(literal, "+-"); math.Abs(f) > maxSafeInteger && strings.Trim(digits, "0123456789") == "" {
		digits = strings.TrimLeft(digits, "0")
		if f < 0 {
			digits = "-" + digits
		}
		return BigInt(digits)
	}
	return Number(f)
}

// Float returns the float64 nearest to a Number or BigInt, and false for any other value.
func Float(v Value) (float64, bool) {
	switch n := v.(type) {
	case Number:
		return float64(n), true
	case BigInt:
		return ToNumber(string(n)), true
	}
	return 0, false
}
