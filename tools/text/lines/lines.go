// Package lines holds the utilities of the category "Lines".
package lines

import "github.com/glovebox-mcp/glovebox/tools/text"

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("Lines",
		filterByLength(), grep(), head(), affix(), reverse(), setOperations(), sortWords(), tail(), trim(), uniqCount())
}
