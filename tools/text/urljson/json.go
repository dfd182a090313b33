package urljson

import (
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

func jsonMinify() text.Utility {
	return text.Utility{
		ID:          "json_minify",
		Name:        "json minify",
		Description: "Removes all optional whitespace from JSON.",
		Tags: []string{
			"json", "compact", "shrink", "one line", "remove whitespace", "json on one line", "compress json", "squash json",
			"strip whitespace from json", "payload size", "fewer bytes",
		},
		Examples: []text.Example{{Input: "{ \"sizes\": [1, 2] }", Output: `{"sizes":[1,2]}`}},
		Run: text.Func(func(in string, _ text.NoParams) (string, error) {
			return reindent(in, 0)
		}),
	}
}

func jsonPretty() text.Utility {
	type params struct {
		Indent int `default:"2" min:"0" max:"10" help:"Spaces to indent each level by; 0 keeps it on one line."`
	}
	return text.Utility{
		ID:          "json_pretty",
		Name:        "json pretty",
		Description: "Lays JSON out with one member on each line.",
		Tags: []string{
			"json", "format", "beautify", "indent", "readable", "pretty print", "minified json", "make json readable", "indent json", "format json",
			"expand json", "unminify", "cannot read json", "all on one line", "api response", "easier to read",
		},
		Aliases:  []string{"jq"},
		Examples: []text.Example{{Input: `{"ok":true}`, Params: `{"indent":4}`, Output: "{\n    \"ok\": true\n}"}},
		Run: text.Func(func(in string, p params) (string, error) {
			return reindent(in, p.Indent)
		}),
	}
}

func reindent(source string, spaces int) (string, error) {
	parsed, err := text.ParseJSON(source)
	if err != nil {
		return "", err
	}
	return js.Indent(parsed, strings.Repeat(" ", spaces)), nil
}
