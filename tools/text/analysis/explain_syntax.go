package analysis

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

const (
	maxExplained  = 100_000 // bytes of pattern
	maxGroupDepth = 200
)

type regexNode struct {
	kind, token, raw, description, quantifier string
	literal                                   string // the text that a literal matches
	children                                  []regexNode
}

type regexParser struct {
	source, flags string
	at            int
	groups        []string // the names of the capture groups, "" for one without
}

func (p *regexParser) parse() ([]regexNode, error) {
	if len(p.source) > maxExplained {
		return nil, fmt.Errorf("it is longer than %d bytes", maxExplained)
	}
	nodes, err := p.alternatives(0)
	if err == nil && p.at < len(p.source) {
		err = p.fault(`unmatched ")"`, p.at)
	}
	return nodes, err
}

func (p *regexParser) fault(problem string, at int) error {
	return fmt.Errorf("%s at position %d", problem, js.Length(p.source[:at]))
}

// take consumes what the anchored pattern matches, and returns its groups or nil.
func (p *regexParser) take(source string) []string {
	m := pattern(source).FindStringSubmatch(p.source[p.at:])
	if m != nil {
		p.at += len(m[0])
	}
	return m
}

func (p *regexParser) alternatives(depth int) ([]regexNode, error) {
	var options []regexNode
	for start := p.at; ; {
		from := p.at
		nodes, err := p.sequence(depth)
		if err != nil {
			return nil, err
		}
		raw := p.source[from:p.at]
		options = append(options, regexNode{
			kind: "alternative", token: "option " + strconv.Itoa(len(options)+1), raw: raw, description: cmp.Or(raw, "nothing"), children: nodes,
		})
		if p.take(`^\|`) != nil {
			continue
		}
		if len(options) == 1 {
			return nodes, nil
		}
		description := fmt.Sprintf("any one of %d alternatives", len(options))
		return []regexNode{{kind: "alternation", token: "|", raw: p.source[start:p.at], description: description, children: options}}, nil
	}
}

func (p *regexParser) sequence(depth int) ([]regexNode, error) {
	var nodes []regexNode
	for p.at < len(p.source) && p.source[p.at] != '|' && p.source[p.at] != ')' {
		start := p.at
		n, err := p.atom(depth)
		if err != nil {
			return nil, err
		}
		if n.token = cmp.Or(n.token, p.source[start:p.at]); n.kind != "anchor" {
			if err := p.quantify(&n); err != nil {
				return nil, err
			}
		}
		n.raw = p.source[start:p.at]
		if last := len(nodes) - 1; last >= 0 && n.literal != "" && nodes[last].literal != "" {
			n, nodes = literalNode(nodes[last].literal+n.literal, nodes[last].raw+n.raw), nodes[:last]
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

func literalNode(literal, raw string) regexNode {
	description := `the text "` + literal + `"`
	if utf8.RuneCountInString(literal) == 1 {
		description = `the character "` + literal + `"`
	}
	return regexNode{kind: "literal", token: raw, raw: raw, literal: literal, description: description}
}

const quantifierSyntax = `^(?:([*+?])|\{(\d+)(,(\d*))?\})(\??)`

func (p *regexParser) quantify(n *regexNode) error {
	m := p.take(quantifierSyntax)
	if m == nil {
		return nil
	}
	var phrase string
	switch symbol, least, most := m[1], m[2], m[4]; {
	case symbol == "?":
		phrase = "optional (zero or one time)"
	case symbol == "*":
		phrase = "repeated zero or more times"
	case symbol == "+":
		phrase = "repeated one or more times"
	case m[3] == "":
		phrase = "repeated exactly " + least + " time" + keepIf(least != "1", "s")
	case most == "":
		phrase = "repeated " + least + " or more times"
	case js.ToNumber(least) > js.ToNumber(most):
		return p.fault("numbers out of order in "+m[0], p.at-len(m[0]))
	default:
		phrase = "repeated between " + least + " and " + most + " times"
	}
	n.token, n.quantifier, n.literal = n.token+m[0], m[0], ""
	n.description += ", " + phrase + keepIf(m[5] != "", " (lazy)")
	return nil
}

func (p *regexParser) atom(depth int) (regexNode, error) {
	start, scope := p.at, "string"
	if strings.Contains(p.flags, "m") {
		scope = "line"
	}
	if p.take(quantifierSyntax) != nil {
		return regexNode{}, p.fault("nothing to repeat", start)
	}
	r, size := utf8.DecodeRuneInString(p.source[p.at:])
	switch p.at += size; r {
	case '^':
		return regexNode{kind: "anchor", description: "start of the " + scope}, nil
	case '$':
		return regexNode{kind: "anchor", description: "end of the " + scope}, nil
	case '.':
		return regexNode{kind: "any", description: "any character" + keepIf(!strings.Contains(p.flags, "s"), " except a line break")}, nil
	case '(':
		return p.group(depth + 1)
	case '[':
		return p.class()
	case '\\':
		return p.escape()
	}
	return literalNode(string(r), ""), nil
}

func (p *regexParser) group(depth int) (regexNode, error) {
	start := p.at - 1
	if depth > maxGroupDepth {
		return regexNode{}, p.fault(fmt.Sprintf("groups nest more than %d deep", maxGroupDepth), start)
	}
	m := p.take(`^(?:\?(?:(<?[=!])|<([\pL_$][\pL\pN_$]*)>|([ims-]*:)))?`)
	n := regexNode{kind: "group", token: "(" + m[0] + " … )"}
	switch look, name, modifiers := m[1], m[2], m[3]; {
	case look != "":
		n.kind, n.description = "lookaround", map[string]string{
			"=": "positive lookahead: followed by", "!": "negative lookahead: not followed by",
			"<=": "positive lookbehind: preceded by", "<!": "negative lookbehind: not preceded by",
		}[look]
	case modifiers != "":
		n.description = "non-capturing group" + keepIf(modifiers != ":", " with the flags "+strings.TrimSuffix(modifiers, ":"))
	default:
		p.groups = append(p.groups, name)
		n.description = "capture group " + strconv.Itoa(len(p.groups)) + keepIf(name != "", ` named "`+name+`"`)
	}
	var err error
	if n.children, err = p.alternatives(depth); err == nil && p.take(`^\)`) == nil {
		err = p.fault(`unclosed "("`, start)
	}
	return n, err
}

func (p *regexParser) class() (regexNode, error) {
	start, description := p.at-1, "any one of: "
	if p.take(`^\^`) != nil {
		description = "any character except: "
	}
	var members []string
	for depth := 1; ; {
		member, ok := p.classMember()
		if !ok {
			return regexNode{}, p.fault(`unclosed "["`, start)
		}
		switch {
		case member == "]":
			if depth--; depth == 0 {
				return regexNode{kind: "class", description: description + cmp.Or(strings.Join(members, ", "), "nothing")}, nil
			}
		case member == "[" && strings.Contains(p.flags, "v"):
			depth++
		case matches(`^-[^\]]`, p.source[p.at:]):
			p.at++
			last, _ := p.classMember()
			members = append(members, member+" to "+last)
		default:
			members = append(members, member)
		}
	}
}

// classMember returns a bracket as it is, and describes anything else.
func (p *regexParser) classMember() (string, bool) {
	switch m := p.take(`(?s)^(\\b|.)`); {
	case m == nil:
		return "", false
	case m[0] == "[" || m[0] == "]":
		return m[0], true
	case m[0] == `\b`:
		return "a backspace", true
	case m[0] != `\`:
		return `"` + m[0] + `"`, true
	}
	n, err := p.escape()
	return strings.TrimPrefix(n.description, "the character "), err == nil
}

func (p *regexParser) escape() (regexNode, error) {
	node := func(kind, description string) (regexNode, error) {
		return regexNode{kind: kind, description: description}, nil
	}
	if m := p.take(`^(?:([1-9]\d*)|k<([^>]+)>)`); m != nil {
		return node("backreference", "the text that group "+m[1]+m[2]+" matched")
	}
	if m := p.take(`^(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|u\{([[:xdigit:]]{1,6})\})`); m != nil {
		return node("escape", fmt.Sprintf("the character U+%04s", strings.ToUpper(m[1]+m[2]+m[3])))
	}
	if m := p.take(`^([pP])\{([\w=]+)\}`); m != nil {
		return node("escape", "a character with"+keepIf(m[1] == "P", "out")+" the Unicode property "+m[2])
	}
	if m := p.take(`^c([A-Za-z])`); m != nil {
		return node("escape", "the control character Ctrl-"+strings.ToUpper(m[1]))
	}
	m := p.take(`(?s)^.`)
	switch {
	case m == nil:
		return regexNode{}, p.fault("a backslash ends the pattern", p.at-1)
	case m[0] == "b":
		return node("anchor", "a word boundary")
	case m[0] == "B":
		return node("anchor", "not a word boundary")
	}
	if description, ok := map[string]string{
		"d": "a digit (0-9)", "D": "any character except a digit", "s": "a whitespace character", "S": "any character except whitespace",
		"w": "a word character (letter, digit or underscore)", "W": "any character except a word character",
		"n": "a line feed", "r": "a carriage return", "t": "a tab", "f": "a form feed", "v": "a vertical tab", "0": "a NUL character",
	}[m[0]]; ok {
		return node("escape", description)
	}
	return literalNode(m[0], ""), nil
}
