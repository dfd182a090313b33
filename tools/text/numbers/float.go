package numbers

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

type floatParams struct {
	Direction string `default:"to-bits" options:"to-bits|to-number" help:"Start from a number, or from a bit pattern."`
	Precision string `default:"double" options:"double|single" help:"64 or 32 bits."`
	Format    string `default:"breakdown" options:"binary|hex|breakdown" help:"How to show the bits; for to-number, also how to read digits that could be either."`
}

func ieee754() text.Utility {
	return text.Utility{
		ID:          "ieee754",
		Name:        "ieee 754 float bits",
		Description: "Shows the sign, exponent and mantissa that store a floating-point number, or reads a number from its bits.",
		Tags:        []string{"floating point", "double", "mantissa", "exponent", "ulp", "rounding error", "float bits", "float32", "float64"},
		Aliases:     []string{"float32", "float64"},
		Produces:    []text.Type{text.String, text.JSON},
		Examples:    []text.Example{{Input: "0.1", Params: `{"precision":"single","format":"hex"}`, Output: "0x3dcccccd"}},
		Run:         text.Func(inspectFloat),
	}
}

// A float is a bit pattern in one of the two formats.
type float struct {
	bits                 uint64
	width, mantissaWidth int
}

func inspectFloat(in string, p floatParams) (text.Value, error) {
	if in = strings.ToLower(without(in, "_")); in == "" {
		return text.Value{}, nil
	}
	f := float{width: 64, mantissaWidth: 52}
	if p.Precision == "single" {
		f = float{width: 32, mantissaWidth: 23}
	}
	var literal *decimal
	var err error
	if p.Direction == "to-number" {
		err = f.readBits(in, p.Format)
	} else {
		literal, err = f.readNumber(in)
	}
	switch {
	case err != nil:
		return text.Value{}, err
	case p.Format == "breakdown":
		return text.OfJSON(f.breakdown(p.Precision, literal)), nil
	case p.Direction == "to-number":
		return text.OfString(f.shortest()), nil
	case p.Format == "hex":
		return text.OfString(hexOf(f.bits, f.width)), nil
	}
	return text.OfString(strings.Join(f.fields(), " ")), nil
}

// readNumber also returns the literal's exact value, if it is finite.
func (f *float) readNumber(s string) (*decimal, error) {
	const quietNaN = 0x7FF8 << 48
	var literal *decimal
	var value float64
	switch unsigned, negative := cutSign(s); unsigned {
	case "nan":
		value = math.Float64frombits(quietNaN)
	case "inf", "infinity", "∞":
		if value = math.Inf(1); negative {
			value = -value
		}
	default:
		d, err := parseDecimal(s)
		if err != nil {
			return nil, err
		}
		literal, value = &d, d.float(f.width)
	}
	if f.bits = math.Float64bits(value); f.width == 32 {
		f.bits = uint64(math.Float32bits(float32(value)))
	}
	return literal, nil
}

func (f *float) readBits(s, format string) error {
	digits, base := cutBasePrefix(s, 0)
	if base == 2 && strings.Trim(digits, "01") != "" {
		digits, base = s, 16 // hex that happens to start with 0b
	}
	if base == 0 {
		if base = 16; strings.Trim(s, "01") == "" && (format == "binary" || len(s) > f.width/4) {
			base = 2
		}
	}
	var err error
	if f.bits, err = strconv.ParseUint(digits, base, f.width); err != nil {
		return fmt.Errorf("%.70q is not a pattern of at most %d bits in hex or binary: check the digits and the precision", s, f.width)
	}
	return nil
}

func (f float) value() float64 {
	if f.width == 32 {
		return float64(math.Float32frombits(uint32(f.bits)))
	}
	return math.Float64frombits(f.bits)
}

func (f float) shortest() string {
	if f.bits == 1<<(f.width-1) {
		return "-0"
	}
	return js.FormatNumber(f.value())
}

// fields returns the bits of the sign, the exponent and the mantissa.
func (f float) fields() []string {
	all := padZeros(strconv.FormatUint(f.bits, 2), f.width)
	return []string{all[:1], all[1 : f.width-f.mantissaWidth], all[f.width-f.mantissaWidth:]}
}

func hexOf(word uint64, width int) string { return fmt.Sprintf("0x%0*x", (width+3)/4, word) }

// exact returns the full expansion of a finite value. No double has more than 767 significant digits.
func (f float) exact() decimal {
	d, _ := parseDecimal(strconv.FormatFloat(f.value(), 'e', 767, 64))
	return d
}

func (f float) breakdown(precision string, literal *decimal) *js.Object {
	exponentWidth := f.width - 1 - f.mantissaWidth
	sign := int(f.bits >> (f.width - 1))
	exponent, bias := int(f.bits>>f.mantissaWidth&wordMask(exponentWidth)), 1<<(exponentWidth-1)-1
	mantissa := f.bits & wordMask(f.mantissaWidth)
	fraction := math.Ldexp(float64(mantissa), -f.mantissaWidth)

	var unbiased, significand, ulp js.Value = js.Null{}, js.Null{}, js.Null{}
	exactValue, isExact, nearest := f.shortest(), literal == nil, f.value()
	if exponent <= 2*bias {
		power := max(exponent, 1) - bias
		unbiased, significand = js.Int(power), js.Number(float64(min(exponent, 1))+fraction)
		ulp = js.Number(math.Ldexp(1, power-f.mantissaWidth))
		exact := f.exact()
		if exact.digits != "" {
			exactValue = exact.format(0)
		}
		isExact = literal == nil || *literal == exact
	}
	if literal != nil {
		nearest = literal.float(64)
	}
	fields := f.fields()
	return js.NewObject().
		Set("precision", js.String(precision)).
		Set("classification", js.String(f.class(exponent))).
		Set("value", numberOrName(f.value())).
		Set("sign", js.NewObject().Set("bit", js.Int(sign)).Set("symbol", js.String("+-"[sign:sign+1]))).
		Set("exponent", js.NewObject().Set("bits", js.String(fields[1])).Set("raw", js.Int(exponent)).
			Set("bias", js.Int(bias)).Set("unbiased", unbiased)).
		Set("mantissa", js.NewObject().Set("bits", js.String(fields[2])).Set("raw", js.String(strconv.FormatUint(mantissa, 10))).
			Set("hex", js.String(hexOf(mantissa, f.mantissaWidth))).Set("fraction", js.Number(fraction)).Set("significand", significand)).
		Set("bits", js.String(strings.Join(fields, ""))).
		Set("hex", js.String(hexOf(f.bits, f.width))).
		Set("exactValue", js.String(exactValue)).
		Set("ulp", ulp).
		Set("isExact", js.Bool(isExact)).
		Set("nearestDouble", numberOrName(nearest))
}

func (f float) class(exponent int) string {
	switch value := f.value(); {
	case math.IsNaN(value):
		return "nan"
	case math.IsInf(value, 0):
		return "infinity"
	case value == 0:
		return "zero"
	case exponent == 0:
		return "subnormal"
	}
	return "normal"
}

// numberOrName spells out the values that JSON has no number for.
func numberOrName(f float64) js.Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return js.String(js.FormatNumber(f))
	}
	return js.Number(f)
}
