package urljson

import (
	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

func urlEncode() text.Utility {
	return text.Utility{
		ID:          "url_encode",
		Name:        "url encode",
		Description: "Percent-encodes text so that it is safe as one part of a URL. A space becomes %20.",
		Tags: []string{
			"url", "percent", "uri", "query", "percent-encode", "%20", "query parameter", "special characters", "urlencode", "safe for a url",
			"spaces in a link", "query value", "spaces to %20", "breaks the link", "ampersand in a parameter",
		},
		Aliases:  []string{"encodeURIComponent", "escape"},
		Examples: []text.Example{{Input: "tea & café", Output: "tea%20%26%20caf%C3%A9"}},
		Run:      text.Plain(js.EncodeURIComponent),
	}
}

func urlDecode() text.Utility {
	return text.Utility{
		ID:          "url_decode",
		Name:        "url decode",
		Description: "Turns percent-escapes back into text. A plus sign stays a plus sign.",
		Tags: []string{
			"url", "percent", "uri", "query", "percent-decode", "percent-encoded", "%20", "urldecode", "percent signs", "percent-escapes",
			"readable url", "remove percent codes", "remove %20",
		},
		Aliases:  []string{"decodeURIComponent", "unescape"},
		Examples: []text.Example{{Input: "tea%20%26%20caf%C3%A9", Output: "tea & café"}},
		Run: text.Func(func(in string, _ text.NoParams) (string, error) {
			return js.DecodeURIComponent(in)
		}),
	}
}
