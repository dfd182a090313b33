package formatting

import (
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/text"
)

type bannerParams struct {
	Font    string `default:"block" options:"block|banner|small|slant" help:"Solid blocks, # signs, half-height blocks or leaning blocks."`
	Spacing int    `default:"1" min:"0" max:"64" help:"Spaces between the letters."`
}

func banner() text.Utility {
	return text.Utility{
		ID:          "ascii_banner",
		Name:        "ascii banner",
		Description: "Draws text in large capitals made of blocks or # signs. The font covers ASCII.",
		Tags: []string{
			"ascii art", "big letters", "large text", "heading", "logo", "figlet", "block letters", "terminal banner", "giant letters", "splash",
			"motd", "startup message",
		},
		Aliases:  []string{"figlet"},
		Examples: []text.Example{{Input: "L", Params: `{"font":"banner"}`, Output: "#\n#\n#\n#\n#\n#\n#####"}},
		Run: text.Func(func(in string, p bannerParams) (string, error) {
			var rows []string
			size := 0
			for _, line := range splitLines(in) {
				if line == "" {
					rows = append(rows, "")
					continue
				}
				for y := range p.height() {
					row, err := p.row(line, y, size)
					if err != nil {
						return "", err
					}
					rows, size = append(rows, row), size+len(row)+1
				}
			}
			return strings.Join(rows, "\n"), nil
		}),
	}
}

func (p bannerParams) height() int {
	if p.Font == "small" {
		return (glyphHeight + 1) / 2
	}
	return glyphHeight
}

// row draws row y of a line's banner, for a result that already has size bytes.
func (p bannerParams) row(line string, y, size int) (string, error) {
	var out strings.Builder
	inks, gap := []string{"  ", "██"}, spaces(p.Spacing)
	switch p.Font {
	case "banner":
		inks = []string{" ", "#"}
	case "small":
		inks, y = []string{" ", "▀", "▄", "█"}, 2*y
	case "slant":
		out.WriteString(spaces(glyphHeight - 1 - y))
	}
	for _, r := range line {
		g := glyphOf(r)
		for bit := glyphWidth - 1; bit >= 0; bit-- {
			ink := g[y] >> bit & 1
			if p.Font == "small" && y+1 < glyphHeight {
				ink |= g[y+1] >> bit & 1 << 1
			}
			out.WriteString(inks[ink])
		}
		out.WriteString(gap)
		if err := text.CheckSize(size + out.Len()); err != nil {
			return "", err
		}
	}
	return strings.TrimRight(out.String(), " "), nil
}
