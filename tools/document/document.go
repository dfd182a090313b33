// Package document holds the tools that read documents and workbooks.
package document

import "github.com/glovebox-mcp/glovebox/tools"

// Tools returns the package's tools, in listing order.
func Tools() []tools.Tool { return []tools.Tool{documentToMarkdown(), spreadsheetInspector()} }
