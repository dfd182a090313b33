// Package rank orders short descriptions of tools by how well they answer a plain request.
//
// A word counts by its rarity and by the field that it is found in, through its stem,
// a synonym or a typo's correction. On top of that come the things that decide between
// near neighbours: how much of the name is asked for, the direction of a conversion, and the kind of file.
package rank

import (
	"maps"
	"math"
	"slices"
	"strings"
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
	// Chains marks a tool that runs the others in turn, and Makes one whose result is a file.
	Chains, Makes bool
}

// The weight of a term in each field.
const (
	inName    = 1.0
	inKeyword = 0.75
	inPhrase  = 0.45
	inSummary = 0.4
	inDetails = 0.15
)

// What a synonym, two words in a row and the whole of a keyword's phrase count, against the word itself.
const (
	bySynonym = 0.85
	byPair    = 0.45
	byPhrase  = 0.3
	steepness = 1.2
	ofKind    = 0.6
	again     = 0.6
)

type entry struct {
	Document
	weights map[string]float64
	name    []token
	// phrases are the telling words of each keyword that has several.
	phrases [][]token
	kinds   []string
}

// An Index is immutable.
type Index struct {
	*lexicon
	shapes  []shape
	entries []entry
	rarity  map[string]float64
	// spellings are the words that a typo may be corrected to.
	spellings []string
}

// New indexes documents.
func New(documents []Document) *Index {
	x := &Index{lexicon: newLexicon(), shapes: newShapes(), rarity: map[string]float64{}}
	counted := map[[2]string]bool{}
	for _, d := range documents {
		e := x.entryOf(d)
		for term, weight := range e.weights {
			if key := [2]string{d.Group, term}; !counted[key] {
				counted[key] = true
				x.rarity[term] += weight
			}
		}
		x.entries = append(x.entries, e)
	}
	for term, count := range x.rarity {
		x.rarity[term] = math.Pow(math.Log(float64(len(documents))/(count+1)), steepness)
	}
	x.spellings = slices.Sorted(maps.Keys(x.stemmed))
	return x
}

func (x *Index) entryOf(d Document) entry {
	e := entry{Document: d, weights: map[string]float64{}, name: x.tokens(x.learn(d.Name))}
	e.add(inName, e.name)
	e.add(inKeyword, x.tokens(x.learn(d.Title)))
	e.add(inSummary, x.tokens(x.learn(d.Summary)))
	e.add(inDetails, x.tokens(x.learn(d.Details)))
	for _, keyword := range d.Keywords {
		tokens := x.tokens(x.learn(keyword))
		if len(tokens) == 1 {
			e.add(inKeyword, tokens)
			continue
		}
		e.add(inPhrase, tokens)
		if tokens = slices.DeleteFunc(tokens, func(t token) bool { return t.stem == "" }); len(tokens) > 1 {
			e.phrases = append(e.phrases, tokens)
		}
	}
	takes := x.tokens(x.learn(strings.Join(d.Takes, " ")))
	e.add(inSummary, takes)
	e.kinds = kindsOf(takes)
	return e
}

// add records one text's terms. A term that other texts have too gains a little, and never passes 1.
func (e *entry) add(weight float64, tokens []token) {
	var terms []string
	for _, t := range tokens {
		if terms = append(terms, t.terms()...); t.pair != "" {
			terms = append(terms, t.pair)
		}
	}
	slices.Sort(terms)
	for _, term := range slices.Compact(terms) {
		high, low := max(e.weights[term], weight), min(e.weights[term], weight)
		e.weights[term] = high + again*low*(1-high)
	}
}

// Scores returns each document's score for a request. Zero is no match.
func (x *Index) Scores(request string) []float64 {
	request = request[:min(len(request), maxRequest)]
	query := x.read(request)
	clues, kinds, question := x.cluesOf(query), kindsOf(query), isQuestion(query)
	scores := make([]float64, len(x.entries))
	for i := range x.entries {
		e := &x.entries[i]
		if score := e.wordScore(clues); score > 0 {
			scores[i] = (score + x.phraseScore(e, query)) * e.nameFit(query) * e.direction(query) * e.kindFit(kinds)
			if question && e.Makes {
				scores[i] *= notAnAnswer
			}
		}
	}
	if slices.ContainsFunc(query, func(t token) bool { return t.has("#chain") }) {
		x.liftChain(scores)
	}
	asked := words(request)
	for i := range x.entries {
		if slices.Equal(asked, words(x.entries[i].Name)) {
			scores[i] += 1000
		}
	}
	return scores
}

// A clue is a term of a request, and what it is worth.
type clue struct {
	term  string
	worth float64
}

// cluesOf returns the terms that can stand for each word, and for each pair of words. No term comes twice.
func (x *Index) cluesOf(query []token) (clues [][]clue) {
	used := map[string]bool{}
	for _, t := range query {
		var ways []clue
		for _, term := range t.terms() {
			if worth := x.rarity[term]; worth > 0 && !used[term] {
				if term != t.stem {
					worth *= bySynonym
				}
				if slices.ContainsFunc(t.ideas, isKind) {
					worth *= ofKind
				}
				ways, used[term] = append(ways, clue{term, worth}), true
			}
		}
		clues = append(clues, ways)
		if worth := x.rarity[t.pair]; worth > 0 && !used[t.pair] {
			clues, used[t.pair] = append(clues, []clue{{t.pair, worth * byPair}}), true
		}
	}
	return clues
}

// wordScore counts each word once, by its best term.
func (e *entry) wordScore(clues [][]clue) (score float64) {
	for _, ways := range clues {
		best := 0.0
		for _, c := range ways {
			best = max(best, e.weights[c.term]*c.worth)
		}
		score += best
	}
	return score
}

// phraseScore rewards the best keyword of which the request has every word, in any order.
func (x *Index) phraseScore(e *entry, query []token) (best float64) {
	for _, phrase := range e.phrases {
		score, last := 0.0, -1
		for _, word := range phrase {
			at := position(query, word)
			if at < 0 || at == last {
				score = 0
				break
			}
			last = at
			if query[at].stem == word.stem {
				score += x.rarity[word.stem]
			} else {
				score += x.rarity[word.stem] * bySynonym * bySynonym
			}
		}
		best = max(best, score)
	}
	return best * byPhrase
}

// liftChain answers a request for several steps: the tool that can chain the best match goes just above it.
func (x *Index) liftChain(scores []float64) {
	best := slices.Index(scores, slices.Max(scores))
	for i := range x.entries {
		if e := &x.entries[i]; e.Chains && e.OnText == x.entries[best].OnText {
			scores[i] = scores[best] * 1.01
		}
	}
}
