package dataformats

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

// hiddenBackslash, a noncharacter, carries past the parser the escapes that YAML 1.2 took
// from JSON. Only the parser can tell whether they stand in double quotes or are plain text.
const hiddenBackslash = "\uFDD0"

var (
	yamlVersionPattern   = lazyPattern(`(?m)^%YAML 1\.2\b`)
	yamlRootBlockPattern = lazyPattern(`^(--- +)?[|>][-+]?\r?\n\S`)
	yamlMarkerPattern    = lazyPattern(`\n(---|\.\.\.)(\s|$)`)
	jsonEscapePattern    = lazyPattern(`\\(\\|/|u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2})`)
	hiddenEscapePattern  = lazyPattern(hiddenBackslash + `(/|u[[:xdigit:]]{4}` + hiddenBackslash + `u[[:xdigit:]]{4})`)
)

// asYAML11 respells what YAML 1.2 allows and the parser, which follows 1.1, refuses. Lines keep their numbers.
func asYAML11(source string) string {
	if source = trimBOM(source); strings.Contains(source, "%YAML") {
		source = yamlVersionPattern().ReplaceAllLiteralString(source, "%YAML 1.1")
	}
	if yamlRootBlockPattern().MatchString(source) && !yamlMarkerPattern().MatchString(source) {
		source = strings.TrimSuffix(strings.ReplaceAll(source, "\n", "\n "), " ") // a lone block scalar may start at the margin
	}
	return jsonEscapePattern().ReplaceAllStringFunc(source, func(escape string) string {
		if escape == `\\` {
			return escape
		}
		return strings.ReplaceAll(escape, `\`, hiddenBackslash)
	})
}

// scalarText is n's text with the escapes that [asYAML11] hid resolved, or put back.
func scalarText(n *yaml.Node) string {
	if !strings.Contains(n.Value, hiddenBackslash) {
		return n.Value
	}
	return hiddenEscapePattern().ReplaceAllStringFunc(n.Value, func(hidden string) string {
		escape := strings.ReplaceAll(hidden, hiddenBackslash, `\`)
		if char, err := js.Parse(`"` + escape + `"`); err == nil && n.Style&yaml.DoubleQuotedStyle != 0 {
			return js.Text(char)
		}
		return escape
	})
}
