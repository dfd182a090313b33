package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/sheet"
)

// headerSearch is how many rows the header is looked for in.
const headerSearch = 20

// findHeader returns the index in rows, which are a sheet's first, of the one that starts
// the table, and whether that row names the columns.
func findHeader(rows []sheet.Row) (index int, named bool) {
	rows = rows[:min(len(rows), headerSearch)]
	used := map[int]bool{}
	for _, row := range rows {
		for column, cell := range row.Cells {
			if !sheet.IsBlank(cell) {
				used[column] = true
			}
		}
	}
	first := slices.IndexFunc(rows, func(row sheet.Row) bool { return filled(row) >= 2 && 2*filled(row) >= len(used) })
	if first < 0 {
		return 0, len(rows) > 0 && isLabels(rows[0])
	}
	// Lines such as "Exported, 2024-03-01" pass that test in a narrow table. A fuller row of labels
	// below them is the header, if a figure or a blank row sets them apart from it.
	apart := false
	for i := first + 1; i < len(rows) && filled(rows[i-1]) <= filled(rows[first]); i++ {
		apart = apart || !isLabels(rows[first]) || rows[i].Number > rows[i-1].Number+1
		if apart && len(rows[i].Cells) > len(rows[first].Cells) && filled(rows[i]) > filled(rows[first]) && isLabels(rows[i]) {
			return i, true
		}
	}
	if isLabels(rows[first]) {
		return first, true
	}
	return 0, filled(rows[0]) == len(used) && isLabels(rows[0])
}

func filled(row sheet.Row) (n int) {
	for _, cell := range row.Cells {
		if !sheet.IsBlank(cell) {
			n++
		}
	}
	return n
}

// isLabels reports whether a row is all text, or text with a series of years or dates.
func isLabels(row sheet.Row) bool {
	var figures []string
	for _, cell := range row.Cells {
		if isFigure(cell) {
			figures = append(figures, strings.TrimSpace(cell))
		}
	}
	if len(figures) == 0 {
		return true
	}
	years, dates := len(figures) > 1, len(figures) > 2
	first, _ := strconv.Atoi(figures[0])
	for i, figure := range figures {
		year, _ := strconv.Atoi(figure) // zero is no year
		years = years && year >= 1900 && year <= 2100 && (year == first+i || year == first-i)
		dates = dates && isDate(figure) && (i == 0 || figure > figures[i-1])
	}
	return years || dates && filled(row) <= len(figures)+1
}

// rowText spells a row that lies outside the table.
func rowText(row sheet.Row) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(row.Cells), sheet.IsBlank), " ")
}

// isTotal reports whether a row starts with a word such as "Total". A label that goes
// on, as "Total Recall" does, counts only if nothing but figures follow it.
func isTotal(row sheet.Row) bool {
	at := slices.IndexFunc(row.Cells, func(cell string) bool { return !sheet.IsBlank(cell) })
	label := strings.TrimSpace(row.Cells[at])
	for _, word := range [...]string{"totals", "total", "grand total", "sum", "subtotal", "average", "avg", "mean", "count"} {
		if len(label) < len(word) || !strings.EqualFold(label[:len(word)], word) {
			continue
		}
		rest := label[len(word):]
		isWords := func(cell string) bool { return !sheet.IsBlank(cell) && !isFigure(cell) }
		if strings.Trim(rest, ":. ") == "" || strings.ContainsAny(rest[:1], " :(") && !slices.ContainsFunc(row.Cells[at+1:], isWords) {
			return true
		}
	}
	return false
}
