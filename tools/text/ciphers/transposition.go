package ciphers

import (
	"errors"
	"iter"
	"math"
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// A route yields the positions of the plain text in the order that the cipher text has them.
type route = iter.Seq[int]

func scramble(plain []rune, order route) []rune {
	out := make([]rune, 0, len(plain))
	for position := range order {
		out = append(out, plain[position])
	}
	return out
}

func unscramble(scrambled []rune, order route) []rune {
	out := make([]rune, len(scrambled))
	for position := range order {
		out[position], scrambled = scrambled[0], scrambled[1:]
	}
	return out
}

type columnarParams struct {
	Key     string `needed:"true" default:"ZEBRA" help:"The keyword: its length is the number of columns, and its alphabetical order is theirs."`
	PadChar string `default:"X" help:"The character that fills up the last row; blank leaves the row short."`
}

func columnarEncode() text.Utility {
	return text.Utility{
		ID:          "columnar_encode",
		Name:        "columnar transposition encode",
		Description: "Writes the text in rows under a keyword, and reads it out by columns in the keyword's alphabetical order.",
		Tags:        []string{"columnar", "transposition cipher", "keyword", "encrypt", "puzzle"},
		Examples:    []text.Example{{Input: "lantern", Params: `{"key":"cab"}`, Output: "aeXnrXltn"}},
		Run: columnar(func(plain, filler []rune, columns []int) []rune {
			for len(filler) > 0 && len(plain)%len(columns) != 0 {
				plain = append(plain, filler[0])
			}
			return scramble(plain, columnRoute(columns, len(plain)))
		}),
	}
}

func columnarDecode() text.Utility {
	return text.Utility{
		ID:          "columnar_decode",
		Name:        "columnar transposition decode",
		Description: "Undoes a columnar transposition, given its keyword, and takes the filler off the last row.",
		Tags:        []string{"columnar", "transposition cipher", "keyword", "decrypt", "puzzle"},
		Examples:    []text.Example{{Input: "aeXnrXltn", Params: `{"key":"cab"}`, Output: "lantern"}},
		Run: columnar(func(scrambled, filler []rune, columns []int) []rune {
			plain := unscramble(scrambled, columnRoute(columns, len(scrambled)))
			if len(filler) > 0 && len(plain)%len(columns) == 0 {
				for shortest := len(plain) - len(columns) + 1; len(plain) > shortest && plain[len(plain)-1] == filler[0]; {
					plain = plain[:len(plain)-1]
				}
			}
			return plain
		}),
	}
}

func columnar(transpose func(in, filler []rune, columns []int) []rune) text.Runner {
	return text.Func(func(in string, p columnarParams) (string, error) {
		if in == "" {
			return "", nil
		}
		if p.Key == "" {
			return "", errors.New("the key is empty: give a keyword with one character for each column")
		}
		return string(transpose([]rune(in), []rune(p.PadChar), columnOrder(p.Key))), nil
	})
}

func columnOrder(key string) []int {
	var headings []string
	var columns []int
	upper := cases.Upper(language.Und)
	for i, r := range []rune(key) {
		headings, columns = append(headings, upper.String(string(r))), append(columns, i)
	}
	slices.SortStableFunc(columns, func(a, b int) int { return js.Compare(headings[a], headings[b]) })
	return columns
}

func columnRoute(columns []int, length int) route {
	return func(yield func(int) bool) {
		for _, column := range columns {
			for position := column; position < length; position += len(columns) {
				if !yield(position) {
					return
				}
			}
		}
	}
}

func railFenceEncode() text.Utility {
	return text.Utility{
		ID:          "rail_fence_encode",
		Name:        "rail fence encode",
		Description: "Writes the text in a zigzag over several rails, and reads it out rail by rail.",
		Tags:        []string{"rail fence", "zigzag cipher", "transposition cipher", "encrypt", "puzzle"},
		Examples:    []text.Example{{Input: "lantern", Output: "leatrnn"}},
		Run:         railFence(scramble),
	}
}

func railFenceDecode() text.Utility {
	return text.Utility{
		ID:          "rail_fence_decode",
		Name:        "rail fence decode",
		Description: "Undoes a rail fence cipher, given its number of rails and its offset.",
		Tags:        []string{"rail fence", "zigzag cipher", "transposition cipher", "decrypt", "puzzle"},
		Examples:    []text.Example{{Input: "leatrnn", Output: "lantern"}},
		Run:         railFence(unscramble),
	}
}

func railFence(transpose func([]rune, route) []rune) text.Runner {
	type params struct {
		Rails  int     `default:"3" min:"1" max:"10000" help:"The height of the zigzag."`
		Offset float64 `default:"0" help:"How many whole steps into the zigzag the text begins."`
	}
	return text.Func(func(in string, p params) (string, error) {
		if p.Offset != math.Trunc(p.Offset) {
			return "", errors.New("the offset must be a whole number")
		}
		if p.Rails == 1 {
			return in, nil
		}
		runes, cycle := []rune(in), 2*p.Rails-2
		offset := (int(math.Mod(p.Offset, float64(cycle))) + cycle) % cycle
		return string(transpose(runes, zigzagRoute(p.Rails, offset, len(runes)))), nil
	})
}

func zigzagRoute(rails, offset, length int) route {
	cycle := 2*rails - 2
	return func(yield func(int) bool) {
		visit := func(position int) bool { return position < 0 || position >= length || yield(position) }
		for rail := range rails {
			inner := rail > 0 && rail < rails-1 // crossed on the way down and again on the way up
			for top := -offset; top < length; top += cycle {
				if !visit(top+rail) || inner && !visit(top+cycle-rail) {
					return
				}
			}
		}
	}
}
