// Package decoding holds the utilities of the category "Decoding", which undo those of package encoding.
package decoding

import (
	"errors"
	"unicode/utf8"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// Utilities returns the category's utilities.
func Utilities() []text.Utility {
	return text.InCategory("Decoding",
		base32Decode(), base58Decode(), base62Decode(), base64Decode(), base64URLDecode(), base85Decode(),
		base91Decode(), binaryDecode(), charsetDecode(), codeStringUnescape(), codePointsDecode(), dataURIParse(),
		hexDecode(), htmlEntityDecode(), jsonUnescape(), jwtDecode(), morseDecode(), octalDecode(),
		punycodeDecode(), quotedPrintableDecode(), unescapeHTML(), unicodeEscapeDecode(), xmlUnescape(),
	)
}

func textOrBytes() []text.Type { return []text.Type{text.String, text.Bytes} }

type outputParams struct {
	Output string `default:"text" options:"text|bytes" help:"Return UTF-8 text, or the bytes whatever they hold."`
}

// An output is the caller's choice between "text" and "bytes".
type output string

// of turns a decoder's results into a utility's.
func (o output) of(decoded []byte, err error) (text.Value, error) {
	switch {
	case err != nil:
		return text.Value{}, err
	case o == "bytes":
		return text.OfBytes(decoded), nil
	case !utf8.Valid(decoded):
		return text.Value{}, errors.New("the decoded bytes are not UTF-8 text: set output to bytes")
	}
	return text.OfString(js.Lossy(decoded)), nil
}
