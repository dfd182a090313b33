package redact

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/glovebox-mcp/glovebox/tools/internal/pdfium"
	"github.com/glovebox-mcp/glovebox/tools/internal/pdftext"
)

// A hit is a match on a page.
type hit struct {
	match
	text   string
	pieces []piece
}

// A piece is the characters from..to of one of the page's words.
type piece struct{ word, from, to int }

// locate finds the matches among a page's words. A phrase may be whole only in the order that the
// file draws them, as in columns, or only in the order that they lie, as in a filled form, so both are searched.
func (m *matcher) locate(page *pdfium.Page, words []pdfium.Word) (hits []hit, err error) {
	drawn := make([]int, len(words))
	for i := range drawn {
		drawn[i] = i
	}
	orders := [][]int{drawn}
	if lying := byPosition(words, drawn); !slices.Equal(lying, drawn) {
		orders = append(orders, lying)
	}
	// Kerning or a change of font can part a word, so a narrow gap is read both as a space and as none.
	mending := func(a, b pdfium.Word) string {
		if gap := gapBetween(a, b); separator(a, b) == " " && (gap < 0.08 || gap < 0.2 && page.Inferred(a, b)) {
			return ""
		}
		return separator(a, b)
	}
	seen, searched := map[piece]bool{}, map[string]bool{}
	for i := range 2 * len(orders) {
		order, between := orders[i/2], []func(a, b pdfium.Word) string{mending, separator}[i%2]
		text, starts := joined(words, order, between)
		if searched[text] {
			continue
		}
		searched[text] = true
		matches, err := m.find(text)
		if err != nil {
			return nil, err
		}
		for _, found := range matches {
			h, fresh := hit{match: found, text: text[found.start:found.end]}, false
			for i := sort.SearchInts(starts, found.start+1) - 1; i < len(order) && starts[i] < found.end; i++ {
				word := words[order[i]].Text
				from, to := min(max(found.start-starts[i], 0), len(word)), min(found.end-starts[i], len(word))
				if p := (piece{order[i], utf8.RuneCountInString(word[:from]), utf8.RuneCountInString(word[:to])}); from < to {
					h.pieces, fresh, seen[p] = append(h.pieces, p), fresh || !seen[p], true
				}
			}
			if fresh {
				hits = append(hits, h)
			}
		}
	}
	return hits, nil
}

func upright(word pdfium.Word) pdfium.Box { return word.Turned(-word.Turns, 0, 0) }

func onOneLine(a, b pdfium.Word) bool {
	first, second := upright(a), upright(b)
	return a.Turns == b.Turns && min(first.Bottom, second.Bottom)-max(first.Top, second.Top) >= min(first.Height(), second.Height())/2
}

// byPosition sorts words into lines, and each line in its direction of writing.
func byPosition(words []pdfium.Word, drawn []int) []int {
	order := slices.Clone(drawn)
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(words[a].Turns-words[b].Turns, cmp.Compare(upright(words[a]).Centre().Top, upright(words[b]).Centre().Top))
	})
	for rest := order; len(rest) > 0; {
		n := 1
		for n < len(rest) && onOneLine(words[rest[0]], words[rest[n]]) {
			n++
		}
		slices.SortStableFunc(rest[:n], func(a, b int) int { return cmp.Compare(upright(words[a]).Left, upright(words[b]).Left) })
		if pdftext.IsRightToLeft(words[rest[n-1]].Text) {
			slices.Reverse(rest[:n])
		}
		rest = rest[n:]
	}
	return order
}

// joined returns words as one text, and where each begins in it.
func joined(words []pdfium.Word, order []int, between func(a, b pdfium.Word) string) (string, []int) {
	var text strings.Builder
	starts := make([]int, len(order))
	for i, index := range order {
		if i > 0 {
			text.WriteString(between(words[order[i-1]], words[index]))
		}
		starts[i] = text.Len()
		text.WriteString(words[index].Text)
	}
	return text.String(), starts
}

// gapBetween is the space between two words, in font sizes.
func gapBetween(a, b pdfium.Word) float64 {
	first, second := upright(a), upright(b)
	return max(second.Left-first.Right, first.Left-second.Right) / max(a.Size, b.Size)
}

// separator is what stands between two words. One drawn over another begins a new line.
func separator(a, b pdfium.Word) string {
	if !onOneLine(a, b) || gapBetween(a, b) < -0.5 {
		return "\n"
	}
	return " "
}
