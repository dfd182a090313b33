package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// A Candidate is a format that an input may be in.
type Candidate struct {
	Format string `json:"format"`
	// Confidence runs from 0.01 to 1.
	Confidence float64 `json:"confidence"`
	// Note is the evidence, for people to read.
	Note string `json:"note"`
}

// Pattern scans look at no more of the input than this.
const (
	sampleLines = 500
	sampleUnits = 20_000
)

// A detector holds the views of the input that the rules share, and what they have found.
type detector struct {
	trimmed string
	start   string   // the first sampleUnits of trimmed
	compact string   // trimmed without whitespace
	lines   []string // the first sampleLines that are not blank, trimmed
	json    js.Value // nil unless trimmed is JSON
	found   []Candidate
}

// DetectFormat returns the formats that in may be in, likeliest first. Only empty input has none, and the list is never nil.
func DetectFormat(in text.Value) []Candidate {
	source := in.Text()
	if source == "" {
		return []Candidate{}
	}
	d := detector{trimmed: js.Trim(source), compact: js.RemoveSpace(source)}
	d.start = js.Prefix(d.trimmed, sampleUnits)
	d.lines = firstLines(d.trimmed, "")
	if parsed, err := js.Parse(d.trimmed); err == nil {
		d.json = parsed
	}
	d.compressed(in, source)
	if d.trimmed != "" {
		for _, rule := range []func(){
			d.jsonFamily, d.yaml, d.toml, d.ini, d.dotenv, d.markup, d.delimited, d.markdown, d.sql,
			d.base64, d.digitAlphabets, d.urlEncoded, d.jwt, d.identifiers, d.timestamp, d.morse, d.rot13,
		} {
			rule()
		}
	}
	const note = "nothing structured matched with confidence"
	if len(d.found) == 0 {
		d.add("plain text", 0.5, note)
	} else if !slices.ContainsFunc(d.found, func(c Candidate) bool { return c.Confidence >= 0.3 }) {
		d.add("plain text", 0.25, note)
	}
	slices.SortFunc(d.found, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), strings.Compare(strings.ToLower(a.Format), strings.ToLower(b.Format)))
	})
	return d.found
}

func (d *detector) add(format string, score float64, note string) {
	if score = round(min(score, 1), 2); score > 0 {
		d.found = append(d.found, Candidate{format, score, note})
	}
}

// when is score if the condition holds, and otherwise 0.
func when(condition bool, score float64) float64 {
	if condition {
		return score
	}
	return 0
}

// firstLines samples the trimmed lines that are not blank and start with none of commentMarks.
func firstLines(s, commentMarks string) []string {
	var lines []string
	for line := range strings.SplitSeq(s, "\n") {
		if line = js.Trim(line); line != "" && strings.IndexByte(commentMarks, line[0]) < 0 {
			if lines = append(lines, line); len(lines) == sampleLines {
				break
			}
		}
	}
	return lines
}

func detectFormat() text.Utility {
	return text.Utility{
		ID:          "detect_format",
		Name:        "detect format",
		Description: "Guesses what the input is, such as JSON, CSV, base64, a JWT or a timestamp, with a confidence for each guess.",
		Tags: []string{
			"identify", "what is this", "guess encoding", "sniff", "magic", "unknown string", "what encoding", "what kind of data", "blob",
			"gibberish", "what is this string", "kind of encoding", "what format is this", "looks like", "no idea what this is", "weird string",
			"what could it be", "ctf", "cannot tell what this is", "random-looking", "nonsense", "recognise",
		},
		Aliases:  []string{"file -i"},
		Accepts:  []text.Type{text.String, text.Bytes},
		Produces: []text.Type{text.JSON},
		Examples: []text.Example{{Input: "ada@example.org", OutputMatches: `"format": "email"`}},
		Run: text.Func(func(in text.Value, _ text.NoParams) (text.Value, error) {
			list := js.Array{}
			for _, c := range DetectFormat(in) {
				list = append(list, js.NewObject().
					Set("format", js.String(c.Format)).Set("confidence", js.Number(c.Confidence)).Set("note", js.String(c.Note)))
			}
			return text.OfJSON(list), nil
		}),
	}
}
