// Package rank orders short descriptions of tools by how well they answer a plain request.
//
// A word counts by its rarity and by the field that it is found in, through its stem,
// a synonym or a typo's correction. On top of that come the things that decide between
// near neighbours: how much of the name is asked for, the direction of a conversion, and the kind of file.
package rank

import (
	"math"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/nearest"
)

// A Document describes one tool, or one other name of it.
type Document struct {
	// Group is the tool, which all its names share. A term's rarity counts groups.
	Group, Name, Title, Summary string
	Keywords                    []string
	// Details are weak evidence: options, their choices, examples.
	Details string
	// Takes are the extensions of the files that it takes. OnText marks a tool for text instead.
	Takes  []string
	OnText bool
}

// The weight of a term in each field, and of a synonym against the word itself.
const (
	inName, inKeywords, inSummary, inDetails = 1.0, 0.75, 0.45, 0.22
	bySynonym                                = 0.85
)

type entry struct {
	Document
	weights map[string]float64
	name    []token
	// phrases are the stems of each keyword that has several.
	phrases [][]string
	kinds   []string
}

// An Index is immutable.
type Index struct {
	*lexicon
	entries []entry
	rarity  map[string]float64
	// spellings are the words that a typo may be corrected to.
	spellings []string
}

// fileKinds are the ideas that name a kind of file, and so rule out the tools that cannot take it.
func fileKinds() []string { return strings.Fields("#pdf #image #video #audio #office #spreadsheet") }

// New indexes documents.
func New(documents []Document) *Index {
	x := &Index{lexicon: newLexicon(), rarity: map[string]float64{}, spellings: words(synonymList)}
	counted := map[[2]string]bool{}
	for _, d := range documents {
		e := x.entryOf(d)
		for term, weight := range e.weights {
			if key := [2]string{d.Group, term}; !counted[key] {
				counted[key] = true
				x.rarity[term] += weight
			}
		}
		x.entries, x.spellings = append(x.entries, e), append(x.spellings, words(d.Name+" "+strings.Join(d.Keywords, " "))...)
	}
	for term, count := range x.rarity {
		x.rarity[term] = math.Pow(math.Log(float64(len(documents))/(count+1)), 1.4) // so that one telling word outweighs two common ones
	}
	slices.Sort(x.spellings)
	x.spellings = slices.Compact(x.spellings)
	return x
}

func (x *Index) entryOf(d Document) entry {
	e := entry{Document: d, weights: map[string]float64{}, name: x.tokens(words(d.Name))}
	add := func(weight float64, text string) (stems []string) {
		for _, t := range x.tokens(words(text)) {
			for _, term := range t.terms() {
				e.weights[term] = max(e.weights[term], weight)
			}
			if t.stem != "" {
				stems = append(stems, t.stem)
			}
		}
		return stems
	}
	add(inName, d.Name)
	add(inName, d.Title)
	add(inSummary, d.Summary)
	add(inDetails, d.Details)
	for _, keyword := range d.Keywords {
		if stems := add(inKeywords, keyword); len(stems) > 1 {
			e.phrases = append(e.phrases, stems)
		}
	}
	for _, ext := range d.Takes {
		add(inSummary, ext)
		e.kinds = append(e.kinds, x.tokens([]string{ext})[0].ideas...)
	}
	return e
}

// Scores returns each document's score for a request. Zero is no match.
func (x *Index) Scores(request string) []float64 {
	const maxRequest = 600
	asked := words(tidy(strings.ToLower(request[:min(len(request), maxRequest)])))
	for i, word := range asked {
		asked[i] = x.correct(word)
	}
	query := x.tokens(asked)
	scores := make([]float64, len(x.entries))
	for i := range x.entries {
		e := &x.entries[i]
		if scores[i] = x.wordScore(e, query); scores[i] > 0 {
			scores[i] *= e.nameFit(query) * e.direction(query) * e.kindFit(query)
		}
		if strings.Join(asked, " ") == strings.Join(words(e.Name), " ") {
			scores[i] += 100
		}
	}
	return scores
}

// correct returns the known word that an unknown one is a slip for. Short words are too easily one another.
func (x *Index) correct(word string) string {
	if t := x.tokens([]string{word})[0]; len(word) < 4 || len(word) > 24 || t.stem == "" || t.ideas != nil || x.rarity[t.stem] > 0 || strings.ContainsAny(word[:1], "0123456789") {
		return word
	}
	best, least := word, 2+len(word)/9
	for _, known := range x.spellings {
		if known[0] == word[0] && len(known) >= len(word)-1 && len(known) <= len(word)+2 && (len(word) > 4 || len(known) > 4 || sameLetters(word, known)) {
			if distance := nearest.Distance(word, known); distance < least {
				best, least = known, distance
			}
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// wordScore counts each word once, by its best term, and each term once.
func (x *Index) wordScore(e *entry, query []token) (score float64) {
	var used []string
	for _, t := range query {
		best := 0.0
		for _, term := range t.terms() {
			value := e.weights[term] * x.rarity[term]
			if term != t.stem {
				value *= bySynonym
			}
			if !slices.Contains(used, term) {
				best = max(best, value)
			}
		}
		score, used = score+best, append(used, t.terms()...)
	}
	for _, phrase := range e.phrases {
		if !slices.ContainsFunc(phrase, func(stem string) bool { return !slices.Contains(used, stem) }) {
			return score * 1.2
		}
	}
	return score
}

// position returns where the query has a word of a name, or -1. The word itself is preferred to a synonym.
func position(query []token, word token) int {
	if i := slices.IndexFunc(query, func(t token) bool { return t.stem == word.stem }); i >= 0 {
		return i
	}
	return slices.IndexFunc(query, func(t token) bool {
		return slices.ContainsFunc(t.ideas, func(idea string) bool { return slices.Contains(word.ideas, idea) })
	})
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
		return 0.6
	}
	return 0.85 + 0.3*found/max(parts, 1)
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
	case source < 0 || target < 0 || source == target:
		return 1
	case source < target != slices.ContainsFunc(query[min(source, target):max(source, target)], func(t token) bool {
		return slices.Contains([]string{"from", "of", "for", "in", "inside"}, t.word)
	}):
		return 1.25
	}
	return 0.7
}

// sense reads "to base64" as encoding, and "base64 to text" as decoding.
func (e *entry) sense(query []token) float64 {
	verb := e.name[len(e.name)-1]
	encodes, decodes := slices.Contains(verb.ideas, "#encode"), slices.Contains(verb.ideas, "#decode")
	subject := position(query, e.name[0])
	if len(e.name) < 2 || encodes == decodes || subject < 0 || position(query, token{stem: "-", ideas: []string{"#encode", "#decode"}}) >= 0 {
		return 1
	}
	isTarget := slices.ContainsFunc(query[max(subject-3, 0):subject], func(t token) bool { return slices.Contains([]string{"to", "into", "as", "in"}, t.word) })
	if isTarget == encodes {
		return 1.15
	}
	return 1
}

// kindFit applies the kinds of file that a request names: the tool should take one of them.
func (e *entry) kindFit(query []token) float64 {
	named, taken := false, false
	for _, t := range query {
		for _, idea := range t.ideas {
			if slices.Contains(fileKinds(), idea) {
				named, taken = true, taken || slices.Contains(e.kinds, idea)
			}
		}
	}
	switch {
	case !named || e.Takes == nil && !e.OnText:
		return 1
	case taken:
		return 1.2
	}
	return 0.65
}
