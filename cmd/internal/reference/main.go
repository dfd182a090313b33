// Reference writes docs/tools.md and docs/utilities.md from the declarations in the catalogue.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

const notice = "<!-- Generated from the declarations by make docs. -->\n"

func main() {
	for name, content := range pages() {
		if err := os.WriteFile(filepath.Join("docs", name), []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// pages returns each page's content, by its path below docs.
func pages() map[string]string {
	c := catalog.New()
	return map[string]string{"tools.md": toolsPage(c), "utilities.md": utilitiesPage(c)}
}

func toolsPage(c *catalog.Catalog) string {
	page := notice + "# File tools\n\nOver MCP, call a tool with `inputs` and its options. On the command line, an option is a flag in kebab case: " +
		"`maxSide` is `--max-side`. A size is a number of bytes, or one such as `500kb` or `2.5mb`.\n"
	for _, family := range []tools.Family{tools.PDF, tools.Image, tools.Files, tools.Media, tools.Text} {
		page += fmt.Sprintf("\n## Family `%s`\n", family)
		for _, tool := range c.Tools() {
			if tool.Family == family {
				page += fmt.Sprintf("\n### %s\n\n%s\n\n%s%s", tool.Name, prose(tool.Summary), facts(tool), optionTable(tool.Options()))
			}
		}
	}
	return page
}

func facts(tool *tools.Tool) string {
	in, types := tool.Inputs, "any type"
	if in.Accept != nil {
		types = strings.Join(in.Accept, ", ")
	}
	line := fmt.Sprintf("Runs on each input (%s).", types)
	if in.None {
		line = "Takes no inputs."
	} else if in.Together() {
		line = fmt.Sprintf("Takes %d to %d inputs together (%s).", in.Min, in.Max, types)
	}
	line += " Returns " + string(tool.Returns) + "."
	for _, name := range tool.Converters() {
		line += " Needs " + name + "."
	}
	var aliases []string
	for _, alias := range tool.Aliases {
		aliases = append(aliases, "`"+alias.Name+"`")
	}
	if aliases != nil {
		line += " Also answers to " + strings.Join(aliases, ", ") + "."
	}
	return line + "\n"
}

func utilitiesPage(c *catalog.Catalog) string {
	page := notice + "# Text utilities\n\n[Text and pipelines](text.md) explains how to call these. `describe-tool` and `glovebox help ID` add examples.\n"
	all := slices.Clone(c.Utilities())
	slices.SortStableFunc(all, func(a, b *text.Utility) int { return strings.Compare(a.Category, b.Category) })
	for i, u := range all {
		if i == 0 || u.Category != all[i-1].Category {
			page += "\n## " + u.Category + "\n"
		}
		entry, _ := c.Lookup(u.ID) // it came from the catalogue
		page += fmt.Sprintf("\n### %s\n\n%s\n%s", u.ID, prose(u.Description), optionTable(entry.Tool.Options()[:len(u.Params())]))
	}
	return page
}

func optionTable(options []tools.Option) string {
	if len(options) == 0 {
		return ""
	}
	table := "\n| Option | Value | Meaning |\n|---|---|---|\n"
	for _, o := range options {
		value := strings.ReplaceAll(o.Brief(), "|", " / ")
		if low, high := o.Schema.Minimum, o.Schema.Maximum; low != nil && high != nil {
			value += fmt.Sprintf("; %.10g to %.10g", *low, *high)
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", o.Name, prose(value), prose(o.Schema.Description))
	}
	return table
}

// prose keeps text from being read as Markdown.
func prose(s string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "*", `\*`, "`", "\\`", "[", `\[`, "&", `\&`, "\n", `\n`, "\t", `\t`, "\r", `\r`).Replace(s)
}
