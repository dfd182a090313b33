package js

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	escapeLetters = `"\bfnrt`
	escapedBytes  = "\"\\\b\f\n\r\t"
)

// Compact prints v as JSON with no optional whitespace.
func Compact(v Value) string { return Indent(v, "") }

// Pretty prints v as JSON indented by two spaces.
func Pretty(v Value) string { return Indent(v, "  ") }

// Indent prints v as JSON.stringify(v, null, indent) does.
func Indent(v Value, indent string) string {
	p := printer{indent: indent}
	p.value(v, 0)
	return p.String()
}

// Quote prints s as a JSON string.
func Quote(s string) string { return Compact(String(s)) }

type printer struct {
	strings.Builder
	indent string
}

func (p *printer) value(v Value, depth int) {
	switch v := v.(type) {
	case Bool:
		p.WriteString(strconv.FormatBool(bool(v)))
	case Number:
		if f := float64(v); math.IsNaN(f) || math.IsInf(f, 0) {
			p.WriteString("null")
		} else {
			p.WriteString(FormatNumber(f))
		}
	case BigInt:
		p.WriteString(string(v))
	case String:
		p.quote(string(v))
	case Array:
		p.WriteByte('[')
		for i, item := range v {
			p.startItem(i, depth+1)
			p.value(item, depth+1)
		}
		p.end(']', len(v), depth)
	case *Object:
		p.WriteByte('{')
		for i, m := range v.ordered() {
			p.startItem(i, depth+1)
			p.quote(m.key)
			p.WriteByte(':')
			if p.indent != "" {
				p.WriteByte(' ')
			}
			p.value(m.value, depth+1)
		}
		p.end('}', v.Len(), depth)
	default:
		p.WriteString("null")
	}
}

func (p *printer) startItem(i, depth int) {
	if i > 0 {
		p.WriteByte(',')
	}
	p.newLine(depth)
}

func (p *printer) end(bracket byte, items, depth int) {
	if items > 0 {
		p.newLine(depth)
	}
	p.WriteByte(bracket)
}

func (p *printer) newLine(depth int) {
	if p.indent == "" {
		return
	}
	p.WriteByte('\n')
	for range depth {
		p.WriteString(p.indent)
	}
}

func (p *printer) quote(s string) {
	p.WriteByte('"')
	start := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		surrogate := c == 0xED && i+2 < len(s) && s[i+1] >= 0xA0
		if c >= ' ' && c != '"' && c != '\\' && !surrogate {
			continue
		}
		p.WriteString(s[start:i])
		if short := strings.IndexByte(escapedBytes, c); short >= 0 {
			p.WriteByte('\\')
			p.WriteByte(escapeLetters[short])
		} else if surrogate {
			fmt.Fprintf(p, `\u%04x`, 0xD000|int(s[i+1]&0x3F)<<6|int(s[i+2]&0x3F))
			i += 2
		} else {
			fmt.Fprintf(p, `\u%04x`, c)
		}
		start = i + 1
	}
	p.WriteString(s[start:])
	p.WriteByte('"')
}
