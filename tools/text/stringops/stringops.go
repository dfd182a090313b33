// Package stringops holds the utilities of the category "String Ops".
package stringops

import (
	"errors"

	"github.com/glovebox-mcp/glovebox/tools/text"
)

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("String Ops",
		chunk(), collapseWhitespace(), customJS(), diacritics(), initials(), insertAt(), markdownStrip(),
		multiReplace(), normalize(), pad(), pluralizeWords(), regexExtract(), removeBlankLines(), repeat(),
		replace(), reverse(), reverseWords(), sed(), shellQuote(), slice(), splitJoin(), sqlEscape(), stripANSI(),
		stripChars(), stripHTMLTags(), substringAround(), tr(), trim(), truncate())
}

type customJSParams struct {
	Code      string `kind:"code" default:"return input" help:"The body of a JavaScript function. It is never run."`
	TimeoutMs int    `default:"2000" min:"100" max:"30000" help:"Milliseconds that the code would be allowed. Unused."`
}

func customJS() text.Utility {
	const reason = "running JavaScript is out of scope for glovebox; use replace, multi_replace, sed or a pipeline instead"
	return text.Utility{
		ID:          "custom_js",
		Name:        "custom javascript",
		Description: "Always refused: running JavaScript is out of scope. It is listed so that a saved pipeline that has such a step gets a clear answer.",
		Tags:        []string{"javascript", "script", "custom code", "eval"},
		Accepts:     []text.Type{text.String, text.Bytes, text.JSON},
		Produces:    []text.Type{text.String, text.Bytes, text.JSON},
		Unavailable: reason,
		Run:         text.Func(func(text.Value, customJSParams) (string, error) { return "", errors.New(reason) }),
	}
}
