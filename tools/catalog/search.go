package catalog

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/nearest"
)

// A Hit is one answer to a search.
type Hit struct {
	Entry
	// Name is the title of the tool, or the name of the alias that matched best.
	Name string
}

// A document is one tool, alias or utility, as the weight that each term has in it.
type document struct {
	Hit
	weights map[string]float64
}

type index struct {
	documents  []document
	rarity     map[string]float64
	vocabulary []string
}

func newIndex(c *Catalog) *index {
	x := &index{rarity: map[string]float64{}}
	for _, tool := range c.Tools() {
		x.add(Hit{entryOf(tool, ""), tool.Title}, tool.Name)
		for _, alias := range tool.Aliases {
			x.add(Hit{entryOf(tool, alias.Preset), alias.Name}, alias.Name)
		}
	}
	for _, u := range c.Utilities() {
		x.add(Hit{utilityEntry(u), u.Name}, u.ID)
	}
	for term, count := range x.rarity {
		x.rarity[term], x.vocabulary = math.Log(1+float64(len(x.documents))/count), append(x.vocabulary, term)
	}
	slices.Sort(x.vocabulary)
	return x
}

func (x *index) add(hit Hit, name string) {
	d := document{hit, map[string]float64{}}
	for weight, field := range []string{hit.Tool.Summary, strings.Join(hit.Tool.Keywords, " "), name + " " + hit.Name} {
		for _, term := range terms(field) {
			d.weights[term] = float64(weight + 1)
		}
	}
	for term := range d.weights {
		x.rarity[term]++
	}
	x.documents = append(x.documents, d)
}

func terms(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// Search ranks the catalogue for a plain request. Each tool appears once, through its best entry.
func (c *Catalog) Search(query string) []Hit {
	x := c.index()
	scores := make([]float64, len(x.documents))
	for _, term := range terms(query[:min(len(query), 1000)]) {
		if x.rarity[term] == 0 {
			term = nearest.Word(term, x.vocabulary)
		}
		for i, d := range x.documents {
			scores[i] += d.weights[term] * x.rarity[term]
		}
	}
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
		if hit := x.documents[i].Hit; !seen[hit.Tool.Name] {
			hits, seen[hit.Tool.Name] = append(hits, hit), true
		}
	}
	return hits
}
