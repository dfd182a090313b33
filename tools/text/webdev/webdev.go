// Package webdev holds the utilities of the category "Web & Dev". They only read and
// write text: none resolves a name, makes a request or runs a command.
package webdev

import "github.com/glovebox-mcp/glovebox/tools/text"

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("Web & Dev",
		cidr(), curlBuild(), curlParse(), httpHeadersBuild(), httpHeadersParse(), ipConvert(), jsonToQueryString(),
		macFormat(), mimeLookup(), queryParamsNormalize(), queryStringToJSON(), semver(), urlBuild(), urlParse(),
		userAgentParse(),
	)
}
