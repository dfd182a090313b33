package analysis

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

type explainParams struct {
	Pattern string `kind:"regex" help:"The regular expression. If blank, the input is used, and may be written /pattern/flags."`
	Flags   string `help:"Any of the flags d, g, i, m, s, u, v and y."`
	Format  string `default:"tree" options:"tree|json" help:"The layout of the result."`
}

func regexExplain() text.Utility {
	return text.Utility{
		ID:          "regex_explain",
		Name:        "regex explain",
		Description: "Breaks a JavaScript regular expression into its parts and says in English what each matches.",
		Tags: []string{
			"regular expression", "regexp", "understand", "describe pattern", "what does this regex do", "what does it match", "explain a regex",
			"inherited", "cryptic", "gibberish",
		},
		Aliases:  []string{"regex101"},
		Produces: []text.Type{text.String, text.JSON},
		Examples: []text.Example{{
			Input: `\d{4}`, Output: "pattern:   /\\d{4}/\nflags:     (none)\n\n\\d{4}  —  a digit (0-9), repeated exactly 4 times",
		}},
		Run: text.Func(explain),
	}
}

func explain(in string, p explainParams) (text.Value, error) {
	if p.Pattern == "" {
		p.Pattern = js.Trim(in)
		if m := pattern(`(?s)^/(.+)/([a-z]*)$`).FindStringSubmatch(p.Pattern); m != nil {
			p.Pattern, p.Flags = m[1], cmp.Or(p.Flags, m[2])
		}
	}
	if p.Pattern == "" {
		if p.Format == "json" {
			return text.OfJSON(js.NewObject()), nil
		}
		return text.Value{}, nil
	}
	p.Flags = js.Trim(p.Flags)
	for i, flag := range p.Flags {
		if flagMeaning(flag) == "" || strings.IndexRune(p.Flags, flag) < i {
			return text.Value{}, fmt.Errorf("the flag %q is unknown or repeated: use each of d, g, i, m, s, u, v and y at most once", flag)
		}
	}
	parser := regexParser{source: p.Pattern, flags: p.Flags}
	nodes, err := parser.parse()
	if err != nil {
		return text.Value{}, fmt.Errorf("invalid regular expression: %w", err)
	}
	if p.Format == "json" {
		return text.OfJSON(parser.report(nodes)), nil
	}
	tree, err := parser.tree(nodes)
	return text.OfString(tree), err
}

func flagMeaning(flag rune) string {
	return map[rune]string{
		'd': "indices (report where each group matched)",
		'g': "global (find all matches)",
		'i': "ignore case",
		'm': "multiline (^ and $ match at line breaks)",
		's': "dotAll (. matches line breaks)",
		'u': "unicode (match whole code points)",
		'v': "unicode sets (set operations in classes)",
		'y': "sticky (match only at the current position)",
	}[flag]
}

func (p *regexParser) report(nodes []regexNode) *js.Object {
	var flags, groups js.Array
	for _, flag := range p.flags {
		flags = append(flags, js.NewObject().Set("flag", js.String(flag)).Set("meaning", js.String(flagMeaning(flag))))
	}
	for i, name := range p.groups {
		group := js.NewObject().Set("number", js.Int(i+1)).Set("name", js.Null{})
		if groups = append(groups, group); name != "" {
			group.Set("name", js.String(name))
		}
	}
	return js.NewObject().Set("pattern", js.String(p.source)).Set("flags", js.String(p.flags)).Set("flagDescriptions", flags).
		Set("groupCount", js.Int(len(groups))).Set("groups", groups).Set("tree", nodeList(nodes))
}

func nodeList(nodes []regexNode) js.Array {
	list := make(js.Array, len(nodes))
	for i, n := range nodes {
		node := js.NewObject().Set("type", js.String(n.kind)).Set("token", js.String(n.token)).
			Set("raw", js.String(n.raw)).Set("description", js.String(n.description))
		if list[i] = node; n.quantifier != "" {
			node.Set("quantifier", js.String(n.quantifier))
		}
		if n.children != nil {
			node.Set("children", nodeList(n.children))
		}
	}
	return list
}

func (p *regexParser) tree(nodes []regexNode) (string, error) {
	var flags, groups []string
	for _, flag := range p.flags {
		flags = append(flags, string(flag)+" = "+flagMeaning(flag))
	}
	lines := []string{"pattern:   /" + p.source + "/" + p.flags, "flags:     " + cmp.Or(strings.Join(flags, "\n           "), "(none)"), ""}
	rows, width := appendRows(nil, nodes, ""), 0
	for _, row := range rows {
		width = max(width, js.Length(row.token))
	}
	if err := text.CheckSize(width * len(rows)); err != nil {
		return "", err
	}
	for _, row := range rows {
		lines = append(lines, padEnd(row.token, width)+"  —  "+row.description)
	}
	for i, name := range p.groups {
		groups = append(groups, strconv.Itoa(i+1)+keepIf(name != "", ` ("`+name+`")`))
	}
	if groups != nil {
		lines = append(lines, "", "capture groups: "+strings.Join(groups, ", "))
	}
	return strings.Join(lines, "\n"), nil
}

func appendRows(rows, nodes []regexNode, indent string) []regexNode {
	for _, n := range nodes {
		n.token = indent + n.token
		rows = appendRows(append(rows, n), n.children, indent+"  ")
	}
	return rows
}
