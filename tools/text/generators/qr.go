package generators

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"rsc.io/qr/coding"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

type qrParams struct {
	ErrorCorrection string  `default:"M" options:"L|M|Q|H" help:"How much damage the code survives, from L (7%) to H (30%)."`
	ModuleSize      float64 `default:"4" min:"1" max:"128" help:"Pixels along the side of one square."`
	Margin          float64 `default:"4" min:"0" max:"64" help:"Squares of blank border."`
	Dark            string  `kind:"color" default:"#000000" help:"The colour of the squares."`
	Light           string  `kind:"color" default:"#ffffff" help:"The colour behind them; none or transparent leaves it out."`
	Output          string  `default:"svg" options:"svg|ascii|json" help:"An SVG image, block characters, or the rows of squares as JSON."`
}

func qrCode() text.Utility {
	return text.Utility{
		ID:          "qr_code",
		Name:        "qr code",
		Description: "Makes a QR code of the text, as an SVG image, block characters or JSON.",
		Tags: []string{
			"barcode", "qrcode", "scan", "link to image", "svg", "wifi", "scannable", "url as a qr", "encode as qr", "phone camera",
			"point a camera", "join wifi", "guests", "poster", "scan with a phone", "people can scan", "customers", "menu", "business card",
			"sticker",
		},
		Aliases:  []string{"qrencode"},
		Produces: []text.Type{text.String, text.JSON},
		Examples: []text.Example{{Input: "table 12", OutputMatches: `^<svg [^>]*viewBox="0 0 29 29".*</svg>$`}},
		Run:      text.Func(drawQR),
	}
}

func drawQR(in string, p qrParams) (text.Value, error) {
	switch {
	case in == "" && p.Output == "json":
		return text.OfJSON(js.NewObject()), nil
	case in == "":
		return text.Value{}, nil
	}
	p.Dark, p.Light = js.Trim(p.Dark), js.Trim(p.Light)
	p.ModuleSize, p.Margin = math.Floor(p.ModuleSize), math.Floor(p.Margin)
	if p.Dark == "" {
		return text.Value{}, errors.New("dark is blank; give a colour such as #000000")
	}
	if strings.ContainsAny(p.Dark+p.Light, `"'<>&`) {
		return text.Value{}, errors.New("a colour may not contain quotes, <, > or &")
	}
	rows, version, err := encodeQR(in, coding.Level(strings.Index("LMQH", p.ErrorCorrection)))
	switch {
	case err != nil:
		return text.Value{}, err
	case p.Output == "svg":
		return text.OfString(p.svg(rows)), nil
	case p.Output == "ascii":
		return text.OfString(p.blocks(rows)), nil
	}
	return text.OfJSON(js.NewObject().
		Set("text", js.String(in)).
		Set("version", js.Int(int(version))).
		Set("errorCorrection", js.String(p.ErrorCorrection)).
		Set("moduleCount", js.Int(len(rows))).
		Set("moduleSize", js.Number(p.ModuleSize)).
		Set("margin", js.Number(p.Margin)).
		Set("dark", js.String(p.Dark)).
		Set("light", js.String(p.Light)).
		Set("rows", js.Strings(rows))), nil
}

func (p qrParams) svg(rows []string) string {
	margin := int(p.Margin)
	side := len(rows) + 2*margin
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[1]d" viewBox="0 0 %[2]d %[2]d" `+
		`shape-rendering="crispEdges" role="img" aria-label="QR code">`, side*int(p.ModuleSize), side)
	if !slices.Contains([]string{"", "none", "transparent"}, strings.ToLower(p.Light)) {
		fmt.Fprintf(&out, `<rect width="%[1]d" height="%[1]d" fill="%s"/>`, side, p.Light)
	}
	out.WriteString(`<path d="`)
	for y, row := range rows {
		for x, module := range row {
			if module == '1' {
				fmt.Fprintf(&out, "M%d,%dh1v1h-1z", x+margin, y+margin)
			}
		}
	}
	return out.String() + `" fill="` + p.Dark + `"/></svg>`
}

func (p qrParams) blocks(rows []string) string {
	margin, width := int(p.Margin), min(int(js.Round(p.ModuleSize/2)), 8)
	draw := strings.NewReplacer("0", strings.Repeat(" ", width), "1", strings.Repeat("█", width))
	side, border := len(rows)+2*margin, strings.Repeat("0", margin)
	return draw.Replace(onePerLine(side, func(y int) string {
		if y < margin || y >= side-margin {
			return strings.Repeat("0", side)
		}
		return border + rows[y-margin] + border
	}))
}

// encodeQR returns the smallest symbol that holds data in byte mode, as rows of 0 (light) and 1 (dark).
func encodeQR(data string, level coding.Level) (rows []string, version coding.Version, err error) {
	content := coding.String(data)
	for version = coding.MinVersion; content.Bits(version) > 8*version.DataBytes(level); version++ {
		if version == coding.MaxVersion {
			return nil, 0, fmt.Errorf("the text is too long for a QR code: it has %d bytes, and error correction %v allows %d",
				len(data), level, version.DataBytes(level)-3)
		}
	}
	lowest := math.Inf(1)
	for mask := range coding.Mask(8) {
		plan, err := coding.NewPlan(version, level, mask)
		if err != nil {
			return nil, 0, err
		}
		code, err := plan.Encode(content)
		if err != nil {
			return nil, 0, err
		}
		// Masks are compared before the format and version information is filled in.
		trial := moduleRows(code.Size, func(x, y int) bool {
			role := plan.Pixel[y][x].Role()
			return code.Black(x, y) && role != coding.Format && role != coding.PVersion && role != coding.Unused
		})
		if penalty := maskPenalty(trial); penalty < lowest {
			lowest, rows = penalty, moduleRows(code.Size, code.Black)
		}
	}
	return rows, version, nil
}

func moduleRows(size int, dark func(x, y int) bool) []string {
	return generate(size, func(y int) string {
		row := bytes.Repeat([]byte{'0'}, size)
		for x := range row {
			if dark(x, y) {
				row[x] = '1'
			}
		}
		return string(row)
	})
}

// maskPenalty scores what makes a symbol hard to scan: clumps, false finder patterns and an
// uneven share of dark. The weights are those of the JavaScript library qrcode-generator, not
// ISO 18004's, so that both choose the same mask; a reader accepts any of the eight.
func maskPenalty(rows []string) float64 {
	size, penalty, dark := len(rows), 0, 0
	alike := func(module byte, left, top, right, bottom int) int {
		n := 0
		for _, row := range rows[max(top, 0):min(bottom+1, size)] {
			n += strings.Count(row[max(left, 0):min(right+1, size)], string(module))
		}
		return n
	}
	columns := moduleRows(size, func(x, y int) bool { return rows[x][y] == '1' })
	for y, row := range rows {
		dark += strings.Count(row, "1")
		for x := range size {
			if neighbours := alike(row[x], x-1, y-1, x+1, y+1) - 1; neighbours > 5 {
				penalty += neighbours - 2
			}
			if alike(row[x], x, y, x+1, y+1) == 4 {
				penalty += 3
			}
			for _, line := range [...]string{row, columns[y]} {
				if strings.HasPrefix(line[x:], "1011101") {
					penalty += 40
				}
			}
		}
	}
	return float64(penalty) + 2*math.Abs(100*float64(dark)/float64(size*size)-50)
}
