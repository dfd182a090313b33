package pipeline

import (
	"fmt"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// parts are the items of an each step. The step replaces them in place, and join then puts them back together.
type parts struct {
	items []text.Value
	noun  string
	label func(index int) string
	join  func() text.Value
}

// split divides in, once admit has accepted the number of items.
func split(s *step, in text.Value, admit func(items int) error) (*parts, error) {
	switch s.mode {
	case "lines":
		return splitText(compact(in), "\n", true, admit)
	case "delimiter":
		return splitText(compact(in), s.separator, false, admit)
	}
	container, err := in.JSON()
	if err != nil {
		return nil, err
	}
	if s.mode == "json-array" {
		array, isArray := container.(js.Array)
		if !isArray {
			return nil, fmt.Errorf("expected a JSON array, got %s", js.Describe(container))
		}
		return splitArray(array), admit(len(array))
	}
	object, isObject := container.(*js.Object)
	if !isObject {
		return nil, fmt.Errorf("expected a JSON object, got %s", js.Describe(container))
	}
	return splitObject(object), admit(object.Len())
}

// splitText holds back each carriage return and the final newline when the pieces are lines.
func splitText(whole, separator string, lines bool, admit func(int) error) (*parts, error) {
	p := &parts{noun: "item"}
	body, count := whole, 0
	if lines {
		p.noun, body = "line", strings.TrimSuffix(whole, "\n")
	}
	if whole != "" {
		count = strings.Count(body, separator) + 1
	}
	if err := admit(count); err != nil {
		return nil, err
	}
	pieces := strings.SplitN(body, separator, count)
	p.items = make([]text.Value, count)
	for i, piece := range pieces {
		if lines {
			piece = strings.TrimSuffix(piece, "\r")
		}
		p.items[i], pieces[i] = text.OfString(piece), pieces[i][len(piece):]
	}
	p.label = func(i int) string { return fmt.Sprintf("%s %d", p.noun, i+1) }
	p.join = func() text.Value {
		for i, item := range p.items {
			pieces[i] = compact(item) + pieces[i]
		}
		return text.OfString(strings.Join(pieces, separator) + whole[len(body):])
	}
	return p, nil
}

func splitArray(array js.Array) *parts {
	p := &parts{noun: "element", items: make([]text.Value, len(array))}
	for i, element := range array {
		p.items[i] = itemOf(element)
	}
	p.label = func(i int) string { return fmt.Sprintf("[%d]", i) }
	p.join = func() text.Value {
		joined := make(js.Array, len(array))
		for i, item := range p.items {
			joined[i] = restore(array[i], item)
		}
		return text.OfJSON(joined)
	}
	return p
}

func splitObject(object *js.Object) *parts {
	keys := object.Keys()
	p := &parts{noun: "value", items: make([]text.Value, len(keys))}
	for i, key := range keys {
		p.items[i] = itemOf(object.Get(key))
	}
	p.label = func(i int) string {
		if short := js.Prefix(keys[i], 40); short != keys[i] {
			return js.Quote(short + "…")
		}
		return js.Quote(keys[i])
	}
	p.join = func() text.Value {
		joined := js.NewObject()
		for i, key := range keys {
			joined.Set(key, restore(object.Get(key), p.items[i]))
		}
		return text.OfJSON(joined)
	}
	return p
}

// isLiteral reports whether v is a number, a boolean or null.
func isLiteral(v js.Value) bool {
	_, isString := v.(js.String)
	return !isString && !js.IsContainer(v)
}

func itemOf(v js.Value) text.Value {
	if isLiteral(v) {
		return text.OfString(js.Compact(v))
	}
	return text.OfJSON(v)
}

// restore keeps a literal a literal, if its result still reads as one.
func restore(original js.Value, result text.Value) js.Value {
	if isLiteral(original) && result.Type() != text.JSON {
		if parsed, err := js.Parse(compact(result)); err == nil && isLiteral(parsed) {
			return parsed
		}
	}
	return embed(result)
}
