// Package inspect holds the tools that report on a file of any type, and change nothing.
package inspect

import "github.com/glovebox-mcp/glovebox/tools"

// Tools returns the package's tools, in listing order.
func Tools() []tools.Tool { return []tools.Tool{checksumCalculator(), fileInfo()} }
