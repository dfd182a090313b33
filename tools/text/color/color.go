// Package color holds the utilities of the category "Color", which follow CSS Color 4 and WCAG 2.1.
package color

import (
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// Utilities returns the category's utilities.
func Utilities() []text.Utility { return text.InCategory("Color", contrast(), convert()) }
