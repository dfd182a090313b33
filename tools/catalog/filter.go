package catalog

import (
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/text"
)

// FilterUtilities returns the utilities that contain every word of query, best
// first. If none does, as with a whole sentence or a typo, it falls back on [Catalog.Search].
func (c *Catalog) FilterUtilities(query string) []*text.Utility {
	query = strings.ToLower(strings.TrimSpace(query))
	scores := map[*text.Utility]int{}
	var found []*text.Utility
	for _, u := range c.Utilities() {
		if scores[u] = substringScore(u, query); scores[u] > 0 || query == "" {
			found = append(found, u)
		}
	}
	slices.SortStableFunc(found, func(a, b *text.Utility) int { return scores[b] - scores[a] })
	if len(found) > 0 {
		return found
	}
	for _, hit := range c.Search(query) {
		if hit.Utility != nil && len(found) < 10 {
			found = append(found, hit.Utility)
		}
	}
	return found
}

func substringScore(u *text.Utility, query string) (score int) {
	for word := range strings.FieldsSeq(query) {
		has := func(field string) bool { return strings.Contains(strings.ToLower(field), word) }
		switch {
		case has(u.ID) || has(u.Name):
			score += 4
		case slices.ContainsFunc(u.Tags, has) || slices.ContainsFunc(u.Aliases, has):
			score += 2
		case has(u.Description):
			score++
		default:
			return 0
		}
	}
	if strings.EqualFold(query, u.Name) || strings.Join(strings.Fields(strings.ReplaceAll(query, "-", " ")), "_") == u.ID {
		score += 100
	}
	return score
}
