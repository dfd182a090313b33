package color

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/image/colornames"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

type namedColor struct {
	name     string
	rgb, lab vector
}

// names is in alphabetical order. CSS has one more than SVG's list.
var names = sync.OnceValue(func() []namedColor {
	all := []namedColor{{name: "rebeccapurple", rgb: vector{0.4, 0.2, 0.6}}}
	for name, c := range colornames.Map {
		all = append(all, namedColor{name: name, rgb: vector{float64(c.R) / 255, float64(c.G) / 255, float64(c.B) / 255}})
	}
	for i := range all {
		all[i].lab = toLab(all[i].rgb)
	}
	slices.SortFunc(all, func(a, b namedColor) int { return strings.Compare(a.name, b.name) })
	return all
})

func parse(source string) (color, error) {
	c, ok := read(strings.ToLower(js.Trim(source)))
	if !ok {
		return c, fmt.Errorf("%q is not a colour: give one like #336699, rgb(51, 102, 153) or steelblue", js.Prefix(source, 60))
	}
	return c, nil
}

func read(s string) (color, bool) {
	if s == "transparent" {
		return color{}, true
	}
	if i, ok := slices.BinarySearchFunc(names(), s, func(c namedColor, s string) int { return strings.Compare(c.name, s) }); ok {
		return color{names()[i].rgb, 1}, true
	}
	if name, rest, ok := strings.Cut(s, "("); ok {
		arguments, closed := strings.CutSuffix(rest, ")")
		c, ok := readFunction(js.Trim(name), strings.FieldsFunc(arguments, func(r rune) bool { return r == ',' || r == '/' || js.IsSpace(r) }))
		return c, ok && closed
	}
	digits, marked := strings.CutPrefix(s, "#")
	b, err := hex.DecodeString(digits + "ff")
	if marked && (len(digits) == 3 || len(digits) == 4) {
		b, err = hex.DecodeString("0" + strings.Join(strings.Split(digits+"f", ""), "0"))
		for i := range b {
			b[i] *= 0x11
		}
	}
	if err != nil || len(b) != 4 && len(b) != 5 {
		return color{}, false
	}
	return color{vector{float64(b[0]) / 255, float64(b[1]) / 255, float64(b[2]) / 255}, float64(b[3]) / 255}, true
}

func readFunction(name string, arguments []string) (color, bool) {
	if len(arguments) != 3 && len(arguments) != 4 {
		return color{}, false
	}
	ok := true
	number := func(i int, units map[string]float64) float64 {
		digits := strings.TrimRight(arguments[i], "%degratun")
		f, err := strconv.ParseFloat(digits, 64)
		scale, known := units[arguments[i][len(digits):]]
		if arguments[i] == "none" {
			return 0
		}
		ok = ok && err == nil && known && math.Abs(f) < 1e15
		return f * scale
	}
	// amount reads a number, or a percentage of full.
	amount := func(i int, full float64) float64 { return number(i, map[string]float64{"": 1, "%": full / 100}) }
	share := func(i int, full float64) float64 { return clamp(amount(i, full) / full) }
	hue := func(i int) float64 {
		return number(i, map[string]float64{"": 1, "deg": 1, "grad": 0.9, "rad": 180 / math.Pi, "turn": 360})
	}
	c := color{alpha: 1}
	if len(arguments) == 4 {
		c.alpha = share(3, 1)
	}
	switch name {
	case "rgb", "rgba":
		c.rgb = vector{share(0, 255), share(1, 255), share(2, 255)}
	case "hsl", "hsla":
		c.rgb = fromHSL(hue(0), share(1, 100), share(2, 100))
	case "hwb":
		c.rgb = fromHWB(hue(0), share(1, 100), share(2, 100))
	case "lab":
		c.rgb = fromLab(vector{100 * share(0, 100), amount(1, 125), amount(2, 125)})
	case "lch":
		c.rgb = fromLab(fromPolar(vector{100 * share(0, 100), amount(1, 150), hue(2)}))
	case "oklab":
		c.rgb = fromOklab(vector{share(0, 1), amount(1, 0.4), amount(2, 0.4)})
	case "oklch":
		c.rgb = fromOklab(fromPolar(vector{share(0, 1), amount(1, 0.4), hue(2)}))
	default:
		ok = false
	}
	return c, ok
}
