package formatting

import (
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/text"
)

type leetParams struct {
	Level     string `default:"basic" options:"basic|medium|extreme" help:"How many letters are replaced: 6, 13 or all."`
	Direction string `default:"to-leet" options:"to-leet|from-leet" help:"Which way to convert."`
}

// Each entry is a letter, followed by what stands for it.
const (
	basicLeet   = "a4 e3 i1 o0 s5 t7"
	mediumLeet  = basicLeet + " b8 c< g9 h# l| n^ z2"
	extremeLeet = `a4 b8 c< d|) e3 f|= g9 h# i! j_| k|< l£ m/\/\ n^ o0 p? q& r2 s$ t7 uµ v\/ w\^/ x>< y¥ z%`
)

func leet() text.Utility {
	return text.Utility{
		ID:          "leet",
		Name:        "leet speak",
		Description: "Replaces letters with digits and symbols that look like them, or reads such text back.",
		Tags:        []string{"leetspeak", "hacker text", "gamer", "letters to numbers"},
		Aliases:     []string{"1337", "l33t"},
		Examples:    []text.Example{{Input: "Elite skills", Output: "3l173 5k1ll5"}},
		Run: text.Func(func(in string, p leetParams) (string, error) {
			entries := strings.Fields(map[string]string{"basic": basicLeet, "medium": mediumLeet, "extreme": extremeLeet}[p.Level])
			slices.SortFunc(entries, func(a, b string) int { return len(b) - len(a) })
			var pairs []string
			for _, entry := range entries {
				if letter, token := entry[:1], entry[1:]; p.Direction == "from-leet" {
					pairs = append(pairs, token, letter)
				} else {
					pairs = append(pairs, letter, token, strings.ToUpper(letter), token)
				}
			}
			return strings.NewReplacer(pairs...).Replace(in), nil
		}),
	}
}
