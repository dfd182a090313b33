// Package archive holds the tools that pack and unpack archives. Both stream, so
// memory does not grow with the size of a file.
package archive

import "github.com/glovebox-mcp/glovebox/tools"

// Tools returns the package's tools, in listing order.
func Tools() []tools.Tool { return []tools.Tool{zipFiles(), unzipFiles()} }
