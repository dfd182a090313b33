package compression

import (
	"bytes"

	"github.com/andybalholm/brotli"

	"github.com/glovebox-mcp/glovebox/tools/text"
)

func brotliDecompress() text.Utility {
	return text.Utility{
		ID:          "brotli_decompress",
		Name:        "brotli decompress",
		Description: "Expands a Brotli stream. Give it as bytes, with inputEncoding base64 or hex.",
		Tags:        []string{"brotli", "br", "decompress", "uncompress", "content-encoding"},
		Accepts:     textOrBytes(),
		Produces:    textOrBytes(),
		Examples:    []text.Example{{Input: "iwOAbG93IHRpZGUD", InputEncoding: "base64", Output: "low tide"}},
		Run: text.Func(func(in text.Value, p outputParams) (text.Value, error) {
			stream := in.Bytes()
			if in.Type() != text.Bytes {
				if data, ok := latin1(in.Text()); ok {
					stream = data
				}
			}
			if len(stream) == 0 {
				return result(nil, p.Output)
			}
			data, err := expand(brotli.NewReader(bytes.NewReader(stream)))
			if err != nil {
				return text.Value{}, damaged("Brotli", err)
			}
			return result(data, p.Output)
		}),
	}
}
