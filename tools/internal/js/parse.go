package js

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 10_000

// A SyntaxError says where JSON stopped making sense.
type SyntaxError struct {
	Problem      string
	Offset       int // in bytes
	Line, Column int // from 1; the column counts code units
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s at line %d, column %d", e.Problem, e.Line, e.Column)
}

// Parse reads strict JSON, allowing a leading byte order mark. Its error is a *[SyntaxError].
// The standard decoder would lose key order, lone surrogates and big integers' digits.
func Parse(source string) (Value, error) {
	p := parser{source: source, at: len(source) - len(strings.TrimPrefix(source, "\uFEFF"))}
	v, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if p.skipSpace(); p.at < len(source) {
		return nil, p.expected("the end of the text")
	}
	return v, nil
}

type parser struct {
	source string
	at     int
}

func (p *parser) fail(problem string) error {
	before := p.source[:p.at]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{problem, p.at, strings.Count(before, "\n") + 1, Length(line) + 1}
}

func (p *parser) expected(what string) error {
	if p.at >= len(p.source) {
		return p.fail("expected " + what + " but the text ends")
	}
	r, _ := utf8.DecodeRuneInString(p.source[p.at:])
	return p.fail(fmt.Sprintf("expected %s but found %q", what, r))
}

func (p *parser) skipSpace() {
	for p.take(' ') || p.take('\n') || p.take('\t') || p.take('\r') {
		continue
	}
}

func (p *parser) take(c byte) bool {
	if p.at < len(p.source) && p.source[p.at] == c {
		p.at++
		return true
	}
	return false
}

func (p *parser) word(w string) bool {
	if strings.HasPrefix(p.source[p.at:], w) {
		p.at += len(w)
		return true
	}
	return false
}

func (p *parser) value(depth int) (Value, error) {
	if depth > MaxDepth {
		return nil, p.fail(fmt.Sprintf("nesting is deeper than %d levels", MaxDepth))
	}
	switch p.skipSpace(); {
	case p.take('"'):
		s, err := p.quoted()
		return String(s), err
	case p.take('{'):
		return p.object(depth + 1)
	case p.take('['):
		return p.array(depth + 1)
	case p.word("true"):
		return Bool(true), nil
	case p.word("false"):
		return Bool(false), nil
	case p.word("null"):
		return Null{}, nil
	}
	return p.number()
}

func (p *parser) array(depth int) (Value, error) {
	array := Array{}
	if p.skipSpace(); p.take(']') {
		return array, nil
	}
	for {
		v, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		array = append(array, v)
		if p.skipSpace(); p.take(']') {
			return array, nil
		}
		if !p.take(',') {
			return nil, p.expected("',' or ']'")
		}
	}
}

func (p *parser) object(depth int) (Value, error) {
	object := NewObject()
	if p.skipSpace(); p.take('}') {
		return object, nil
	}
	for {
		if p.skipSpace(); !p.take('"') {
			return nil, p.expected("a key in double quotes")
		}
		key, err := p.quoted()
		if err != nil {
			return nil, err
		}
		if p.skipSpace(); !p.take(':') {
			return nil, p.expected("':'")
		}
		v, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		object.Set(key, v)
		if p.skipSpace(); p.take('}') {
			return object, nil
		}
		if !p.take(',') {
			return nil, p.expected("',' or '}'")
		}
	}
}

func (p *parser) digits() bool {
	start := p.at
	for p.at < len(p.source) && p.source[p.at]-'0' <= 9 {
		p.at++
	}
	return p.at > start
}

func (p *parser) number() (Value, error) {
	start := p.at
	p.take('-')
	if !p.take('0') && !p.digits() {
		return nil, p.expected("a value")
	}
	if p.take('.') && !p.digits() {
		return nil, p.expected("a digit")
	}
	if p.take('e') || p.take('E') {
		if !p.take('+') {
			p.take('-')
		}
		if !p.digits() {
			return nil, p.expected("a digit")
		}
	}
	literal := p.source[start:p.at]
	if f, err := strconv.ParseFloat(literal, 64); err == nil && -maxSafeInteger <= f && f <= maxSafeInteger {
		return Number(f), nil
	}
	return NumberOf(literal), nil
}

// quoted reads a string whose opening quote has been taken.
func (p *parser) quoted() (string, error) {
	var unescaped []byte
	for start := p.at; p.at < len(p.source); {
		switch c := p.source[p.at]; {
		case c == '"':
			p.at++
			if unescaped == nil {
				return p.source[start : p.at-1], nil
			}
			return string(append(unescaped, p.source[start:p.at-1]...)), nil
		case c < ' ':
			return "", p.fail("a control character in a string must be escaped")
		case c == '\\':
			var err error
			if unescaped, err = p.escape(append(unescaped, p.source[start:p.at]...)); err != nil {
				return "", err
			}
			start = p.at
		default:
			p.at++
		}
	}
	return "", p.expected("a closing quote")
}

func (p *parser) escape(out []byte) ([]byte, error) {
	if r, ok := p.unitAt(p.at); ok {
		p.at += 6
		if !utf16.IsSurrogate(r) {
			return utf8.AppendRune(out, r), nil
		}
		if low, ok := p.unitAt(p.at); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			p.at += 6
			return utf8.AppendRune(out, utf16.DecodeRune(r, low)), nil
		}
		return append(out, 0xED, 0x80|byte(r>>6&0x3F), 0x80|byte(r&0x3F)), nil
	}
	if p.at++; p.at < len(p.source) {
		if i := strings.IndexByte(escapeLetters+"/", p.source[p.at]); i >= 0 {
			p.at++
			return append(out, (escapedBytes + "/")[i]), nil
		}
	}
	return nil, p.expected("a valid escape")
}

func (p *parser) unitAt(at int) (rune, bool) {
	if at+6 > len(p.source) || p.source[at:at+2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(p.source[at+2:at+6], 16, 16)
	return rune(n), err == nil
}
