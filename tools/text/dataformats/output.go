package dataformats

import (
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// An output builds a result, and stops growing at its first error, such as passing the size limit.
type output struct {
	buffer strings.Builder
	err    error
}

func (o *output) write(parts ...string) {
	for _, part := range parts {
		if o.fail(text.CheckSize(o.buffer.Len() + len(part))); o.err != nil {
			return
		}
		o.buffer.WriteString(part)
	}
}

// Write lets a library's renderer write to o.
func (o *output) Write(p []byte) (int, error) {
	o.write(string(p))
	return len(p), o.err
}

// line starts a new line, unless it would be the first, and writes parts.
func (o *output) line(parts ...string) {
	if o.buffer.Len() > 0 {
		o.write("\n")
	}
	o.write(parts...)
}

// newLine starts a line that is indented depth times, or does nothing if indent is empty.
func (o *output) newLine(indent string, depth int) {
	if indent == "" {
		return
	}
	o.line()
	for i := 0; i < depth && o.err == nil; i++ {
		o.write(indent)
	}
}

func (o *output) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

func (o *output) result() (string, error) {
	if o.err != nil {
		return "", o.err
	}
	return o.buffer.String(), nil
}

// A jsonPrinter is [js.Indent] with a size limit and a choice of key order.
type jsonPrinter struct {
	output
	indent string
	keys   func(*js.Object) []string
}

func printJSON(v js.Value, spaces int) (string, error) {
	return printOrdered(v, spaces, (*js.Object).Keys)
}

func printOrdered(v js.Value, spaces int, keys func(*js.Object) []string) (string, error) {
	p := jsonPrinter{indent: strings.Repeat(" ", spaces), keys: keys}
	p.value(v, 0)
	return p.result()
}

func (p *jsonPrinter) value(v js.Value, depth int) {
	if depth > js.MaxDepth {
		p.fail(errTooDeep)
	}
	if p.err != nil {
		return
	}
	switch v := v.(type) {
	case js.Array:
		p.write("[")
		for i, item := range v {
			p.item(i, depth+1)
			p.value(item, depth+1)
		}
		p.end("]", len(v), depth)
	case *js.Object:
		p.write("{")
		for i, key := range p.keys(v) {
			p.item(i, depth+1)
			p.write(js.Quote(key), p.colon())
			p.value(v.Get(key), depth+1)
		}
		p.end("}", v.Len(), depth)
	default:
		p.write(js.Compact(v))
	}
}

func (p *jsonPrinter) colon() string {
	if p.indent == "" {
		return ":"
	}
	return ": "
}

func (p *jsonPrinter) item(i, depth int) {
	if i > 0 {
		p.write(",")
	}
	p.newLine(p.indent, depth)
}

func (p *jsonPrinter) end(bracket string, items, depth int) {
	if items > 0 {
		p.newLine(p.indent, depth)
	}
	p.write(bracket)
}
