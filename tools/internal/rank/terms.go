package rank

import (
	_ "embed" // the word lists
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// synonymList has a line for each idea: its name, a colon, and the words and phrases that mean it.
//
//go:embed synonyms.txt
var synonymList string

const stopWords = "a about after again all also am an and any are as at be been before but by can could did do does for from get give go got had has have " +
	"help here how i if in into is it its just kind let like ll m make me my need of on one onto or our out over please re s should so some t than that the their them then " +
	"there these they this those to tool up us use using ve very want was we were what when which who why will with would you your"

// A lexicon turns words into terms: stems, and the ideas that they stand for.
type lexicon struct {
	stop map[string]bool
	// ideas maps stems, joined by spaces, to the ideas that they mean.
	ideas map[string][]string
}

// maxPhrase is the most words in one synonym.
const maxPhrase = 4

func newLexicon() *lexicon {
	l := &lexicon{map[string]bool{}, map[string][]string{}}
	for word := range strings.FieldsSeq(stopWords) {
		l.stop[word] = true
	}
	for line := range strings.Lines(synonymList) {
		idea, phrases, _ := strings.Cut(line, ":")
		for phrase := range strings.SplitSeq(idea+","+phrases, ",") {
			key := strings.Join(stems(words(phrase)), " ")
			l.ideas[key] = append(l.ideas[key], "#"+idea)
		}
	}
	return l
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func stems(words []string) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = english.Stem(word, true)
	}
	return all
}

// A token is one word of a text.
type token struct {
	word string
	// stem is "" for a stop word or a number. ideas are those of the word, or of the longest phrase that it is part of.
	stem  string
	ideas []string
}

func (t token) terms() []string {
	if t.stem == "" {
		return t.ideas
	}
	return append([]string{t.stem}, t.ideas...)
}

func (l *lexicon) tokens(words []string) []token {
	all, stemmed := make([]token, len(words)), stems(words)
	for i, word := range words {
		if all[i].word = word; !l.stop[word] && strings.Trim(word, "0123456789") != "" {
			all[i].stem = stemmed[i]
		}
	}
	for i := 0; i < len(words); i++ {
		for n := min(maxPhrase, len(words)-i); n > 0; n-- {
			if ideas := l.ideas[strings.Join(stemmed[i:i+n], " ")]; ideas != nil {
				for j := range n {
					all[i+j].ideas = slices.Clone(ideas)
				}
				i += n - 1
				break
			}
		}
	}
	return all
}

// tidy joins what people write apart and tools write together, and drops the parts of a path that say nothing of the job.
func tidy(query string) string {
	for _, rule := range [][2]string{
		{`(?:[~.]|\b[a-z]:)?(?:[/\\][^\s/\\]+){2,}\.(\w{2,4})\b`, " $1"},
		{`\b(base|sha|utf|rot|crc|md)[ -](\d+)\b`, "$1$2"},
		{`\b(\d+) ?(kb|mb|gb)\b`, "$1$2 filesize"},
		{`\b\d+ ?x ?\d+\b|\b\d+ ?(px|pixels)\b`, "pixels"},
		{`\b\d+:\d\d\b.*\b\d+:\d\d\b`, "excerpt"},
		{`\b([a-z]+)2([a-z]{2,})\b`, "$1 to $2"},
		{`->|=>|→`, " to "},
	} {
		query = regexp.MustCompile(rule[0]).ReplaceAllString(query, rule[1])
	}
	return query
}
