package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/rank"
)

// A Hit is one answer to a search.
type Hit struct {
	Entry
	// Name is the title of the tool, or the name of the alias that matched best.
	Name string
}

type index struct {
	*rank.Index
	hits []Hit
}

func newIndex(c *Catalog) *index {
	x := &index{}
	var documents []rank.Document
	add := func(hit Hit, name string) {
		tool := hit.Tool
		x.hits, documents = append(x.hits, hit), append(documents, rank.Document{
			Group: tool.Name, Name: name, Title: tool.Title, Summary: tool.Summary, Keywords: tool.Keywords, Details: detailsOf(tool),
			Takes: tool.Inputs.Accept, OnText: tool.Family == tools.Text, Chains: strings.HasSuffix(tool.Name, "pipeline"),
			Makes: tool.Writes() && !tool.MayWrite,
		})
	}
	for _, tool := range c.Tools() {
		add(Hit{entryOf(tool, ""), tool.Title}, tool.Name)
		for _, alias := range tool.Aliases {
			add(Hit{entryOf(tool, alias.Preset), alias.Name}, alias.Name)
		}
	}
	for _, u := range c.Utilities() {
		add(Hit{utilityEntry(u), u.Name}, u.ID)
	}
	x.Index = rank.New(documents)
	return x
}

func detailsOf(tool *tools.Tool) string {
	var details []string
	for _, option := range tool.Options() {
		if option.Name != "fileEncoding" {
			details = append(details, option.Name, option.Schema.Description)
		}
		for _, choice := range cmp.Or(option.Schema.Items, &option.Schema).Enum {
			details = append(details, string(choice))
		}
	}
	for _, example := range tool.Examples {
		details = append(details, example.Prompt)
	}
	return strings.Join(details, " ")
}

// Search ranks the catalogue for a plain request. Each tool appears once, through its best entry.
func (c *Catalog) Search(request string) []Hit {
	x := c.index()
	scores := x.Scores(request)
	var order []int
	for i, score := range scores {
		if score > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var hits []Hit
	seen := map[string]bool{}
	for _, i := range order {
		if hit := x.hits[i]; !seen[hit.Tool.Name] {
			hits, seen[hit.Tool.Name] = append(hits, hit), true
		}
	}
	return hits
}
