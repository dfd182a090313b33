package pipeline

import (
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

type condition struct {
	kind, pattern, flags, valueType string
	negate                          bool

	compiled *js.Regexp
}

// holds reports whether a step should run on v. A nil condition always holds.
func (c *condition) holds(v text.Value) (holds bool, err error) {
	if c == nil {
		return true, nil
	}
	switch c.kind {
	case "type":
		holds = string(v.Type()) == c.valueType
	case "regex":
		holds, err = c.matches(pretty(v))
	default:
		holds = !isEmpty(v)
	}
	return holds != c.negate, err
}

func (c *condition) matches(s string) (found bool, err error) {
	if c.compiled == nil {
		flags := strings.NewReplacer("g", "", "y", "").Replace(c.flags)
		if c.compiled, err = js.CompileRegexp(c.pattern, string(slices.Compact(slices.Sorted(slices.Values([]rune(flags)))))); err != nil {
			return false, err
		}
	}
	return c.compiled.Test(s)
}

func isEmpty(v text.Value) bool {
	switch v.Type() {
	case text.Bytes:
		return len(v.Bytes()) == 0
	case text.JSON:
		container, _ := v.JSON() // a JSON value holds its own
		array, _ := container.(js.Array)
		object, _ := container.(*js.Object)
		return len(array)+object.Len() == 0
	default:
		return compact(v) == ""
	}
}

// pretty and compact are the engine's two views of a value as text. In both, a bare null is nothing.
func pretty(v text.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.Pretty()
}

func compact(v text.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.Text()
}
