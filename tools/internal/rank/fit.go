package rank

import "slices"

// The factors by which a tool's fit to the request changes its score.
const (
	wholeName   = 0.4
	partOfAlias = 0.7
	rightWay    = 1.25
	wrongWay    = 0.7
	noTarget    = 0.8
	rightSense  = 1.3
	firstKind   = 1.25
	laterKind   = 1.1
	anyKind     = 1.05
	noKind      = 1.0
	notAnAnswer = 0.7
	wrongKind   = 0.65
)

// position returns where the query has a word of a name, or -1. The word itself is preferred to a synonym.
func position(query []token, word token) int {
	if i := slices.IndexFunc(query, func(t token) bool { return t.stem == word.stem }); i >= 0 {
		return i
	}
	return slices.IndexFunc(query, word.means)
}

// nameFit favours a name of which every part is asked for. An alias is narrower than its tool, so it needs all of them.
func (e *entry) nameFit(query []token) float64 {
	parts, found := 0.0, 0.0
	for _, word := range e.name {
		if word.stem == "" {
			continue
		}
		if at := position(query, word); at >= 0 && (e.Name == e.Group || query[at].stem == word.stem) {
			found++
		}
		parts++
	}
	if e.Name != e.Group && found < parts {
		return partOfAlias
	}
	return 1 + wholeName*found/max(parts, 1)
}

// direction tells "csv to json" and "json from csv" from their reverse, and encoding from decoding.
func (e *entry) direction(query []token) float64 {
	joint := slices.IndexFunc(e.name, func(t token) bool { return t.word == "to" || t.word == "from" })
	if joint < 1 || joint == len(e.name)-1 {
		return e.sense(query)
	}
	source, target := position(query, e.name[joint-1]), position(query, e.name[joint+1])
	if e.name[joint].word == "from" {
		source, target = target, source
	}
	switch {
	case target < 0:
		return noTarget
	case source < 0 || source == target:
		return 1
	case source < target != slices.ContainsFunc(query[min(source, target):max(source, target)], func(t token) bool {
		return slices.Contains([]string{"from", "of", "for", "in", "inside"}, t.word)
	}):
		return rightWay
	}
	return wrongWay
}

// sense reads "to base64" and "base64 this" as encoding, and "base64 to text" as decoding.
func (e *entry) sense(query []token) float64 {
	verb := e.name[len(e.name)-1]
	encodes, decodes := verb.has("#encode"), verb.has("#decode")
	subject := position(query, e.name[0])
	if len(e.name) < 2 || encodes == decodes || subject < 0 || position(query, token{stem: "-", ideas: []string{"#encode", "#decode"}}) >= 0 {
		return 1
	}
	isTarget := subject == 0 && !slices.ContainsFunc(query, func(t token) bool { return t.word == "to" || t.word == "into" }) || slices.ContainsFunc(query[max(subject-3, 0):subject], func(t token) bool { return slices.Contains([]string{"to", "into", "as", "in"}, t.word) })
	if isTarget == encodes {
		return rightSense
	}
	return 1
}

// kindFit applies the kinds of file that a request names: the tool should take one of them.
// If it names none, a tool that takes only some kinds is less likely than one for text.
func (e *entry) kindFit(named []string) float64 {
	switch {
	case len(named) == 0 && e.OnText:
		return 1
	case len(named) == 0:
		return noKind
	case e.Takes == nil && !e.OnText:
		return anyKind
	case slices.Contains(e.kinds, named[0]):
		return firstKind
	case slices.ContainsFunc(named, func(kind string) bool { return slices.Contains(e.kinds, kind) }):
		return laterKind
	}
	return wrongKind
}

func isKind(idea string) bool {
	return slices.Contains([]string{"#pdf", "#image", "#video", "#audio", "#office", "#spreadsheet", "#zip"}, idea)
}

// kindsOf returns the ideas that name a kind of file, in order.
func kindsOf(tokens []token) (kinds []string) {
	for _, t := range tokens {
		for _, idea := range t.ideas {
			if isKind(idea) {
				kinds = append(kinds, idea)
			}
		}
	}
	return kinds
}
