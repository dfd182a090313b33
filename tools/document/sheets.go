package document

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/sheet"
	"github.com/glovebox-mcp/glovebox/tools/internal/table"
)

const (
	// maxShownCells bounds the tables of one workbook, counting blank cells.
	maxShownCells = 20_000_000
	// maxGap is how many empty columns in a row are shown.
	maxGap = 3
)

type workbookData struct {
	Kind   string      `json:"kind"`
	Sheets []sheetData `json:"sheets"`
}

type sheetData struct {
	Name   string `json:"name"`
	Rows   int    `json:"rows"`
	Hidden bool   `json:"hidden"`
}

type delimitedData struct {
	Kind      string `json:"kind"`
	Rows      int    `json:"rows"`
	Delimiter string `json:"delimiter"`
	Encoding  string `json:"encoding"`
}

// A shownSheet is the first rows of a sheet, and the size of the whole.
type shownSheet struct {
	*sheet.Sheet
	rows           []sheet.Row
	total, columns int
}

func (c *conversion) workbook(book *sheet.Book) error {
	var shown []*shownSheet
	data, withheld, cells := workbookData{Kind: book.Kind}, 0, 0
	err := eachSheet(c.job, book, c.Sheets, func(s *sheet.Sheet) {
		view, show := &shownSheet{Sheet: s}, c.Hidden || !s.Hidden
		s.Read(func(row sheet.Row) {
			view.total, view.columns = view.total+1, max(view.columns, len(row.Cells))
			if show && len(view.rows) < c.MaxRows+headerSearch {
				if cells += view.columns; cells <= maxShownCells {
					view.rows = append(view.rows, row.Clone())
				}
			}
		})
		if data.Sheets = append(data.Sheets, sheetData{s.Name, view.total, s.Hidden}); show {
			shown = append(shown, view)
		} else {
			withheld++
		}
	})
	if err != nil {
		return err
	}
	if cells > maxShownCells {
		return tools.Errorf(tools.Limit, "the tables would have more than %d cells", maxShownCells).WithHint("Lower maxRows, or choose fewer sheets.")
	}
	if withheld > 0 {
		c.job.Warn("%s left out. Set hidden to see what is there.", plural(withheld, "hidden sheet was", "hidden sheets were"))
	}
	for _, view := range shown {
		if len(shown) > 1 && view.Hidden {
			c.page.heading(2, escape(view.Name)+" (hidden)")
		} else if len(shown) > 1 {
			c.page.heading(2, escape(view.Name))
		}
		if view.write(c.page, c.MaxRows); view.total == 0 && len(shown) > 1 {
			c.page.paragraph("_Empty sheet._")
		}
	}
	if book.Text != nil {
		return c.job.SetData(delimitedData{book.Kind, data.Sheets[0].Rows, book.Text.Delimiter, book.Text.Encoding.Name})
	}
	return c.job.SetData(data)
}

func (v *shownSheet) write(p *page, maxRows int) {
	header, _ := findHeader(v.rows)
	for _, row := range v.rows[:header] {
		p.prose(escape(rowText(row)))
	}
	rows := v.rows[header:min(len(v.rows), header+1+maxRows)]
	repeatMerged(rows, v.Merges)
	p.table(withoutGaps(rows))
	if omitted := v.total - header - len(rows); omitted > 0 {
		p.paragraph(fmt.Sprintf("_%s not shown (%d rows and %d columns in all). Raise maxRows to see more._", plural(omitted, "more row", "more rows"), v.total-header-1, v.columns))
	}
}

// repeatMerged writes the value of each merged range in all of its rows.
func repeatMerged(rows []sheet.Row, merges []sheet.Merge) {
	for _, m := range merges {
		first, found := slices.BinarySearchFunc(rows, m.Row, func(row sheet.Row, number int) int { return cmp.Compare(row.Number, number) })
		if !found || m.Column >= len(rows[first].Cells) {
			continue
		}
		for i := first + 1; i < len(rows) && rows[i].Number <= m.LastRow && table.Cell(rows[i].Cells, m.Column) == ""; i++ {
			rows[i].Cells = append(rows[i].Cells, make([]string, max(0, m.Column+1-len(rows[i].Cells)))...)
			rows[i].Cells[m.Column] = rows[first].Cells[m.Column]
		}
	}
}

// withoutGaps drops the empty columns before the table, and shortens long runs of them inside it.
func withoutGaps(rows []sheet.Row) [][]string {
	var used []bool
	for _, row := range rows {
		used = append(used, make([]bool, max(0, len(row.Cells)-len(used)))...)
		for column, cell := range row.Cells {
			used[column] = used[column] || !sheet.IsBlank(cell)
		}
	}
	grid := make([][]string, len(rows))
	for column := range used {
		if slices.Contains(used[max(0, column-maxGap):column+1], true) {
			for i, row := range rows {
				grid[i] = append(grid[i], table.Cell(row.Cells, column))
			}
		}
	}
	return grid
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
