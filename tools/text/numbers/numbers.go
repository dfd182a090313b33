// Package numbers holds the utilities of the category "Numbers".
package numbers

import "github.com/glovebox-mcp/glovebox/tools/text"

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("Numbers",
		bitOps(), bytesHumanize(), ieee754(), numberBaseConvert(), numberFormat(), numberWords(), ordinalize(), romanNumerals(),
	)
}
