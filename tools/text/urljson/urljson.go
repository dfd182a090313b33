// Package urljson holds the utilities of the category "URL & JSON".
package urljson

import "github.com/glovebox-mcp/glovebox/tools/text"

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("URL & JSON", jsonMinify(), jsonPretty(), urlDecode(), urlEncode())
}
