package rank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/nearest"
)

// maxRequest is the most bytes of a request that are read. What follows is usually pasted data.
const maxRequest = 600

// A shape is something that people paste or abbreviate, and the words that tools use for it.
type shape struct {
	pattern *regexp.Regexp
	words   string
}

// newShapes returns the shapes in the order in which they are tried: one that can hold another comes first.
func newShapes() (shapes []shape) {
	const extensions = `pdf|jpe?g|png|webp|avif|hei[cf]|gif|bmp|tiff?|mp[34]|mov|mkv|webm|avi|wmv|flv|wav|m4[av]|flac|ogg|aac|opus|aiff|wma|` +
		`docx?|pptx?|xlsx?|od[tsp]|epub|zip|tar|tgz|iso|exe|dmg|bin|dat|csv|tsv|txt|md|html|json|ya?ml|toml|xml`
	for _, rule := range [][2]string{
		// Pasted values.
		{`\beyJ[\w-]+\.[\w.-]+`, "jwt"},
		{`\$2[aby]\$\S+`, "bcrypt hash"},
		{`\bMozilla/\d.*`, "user agent"},
		{`\bhttps?://\S+`, "url"},
		{`\b(?:application|image|audio|video|text|font)/[a-z][\w+-]+(?:\s|$)`, "mime type "},
		{`\b[\w.+-]+@\w+\.[\w.]+`, "email address"},
		// Of a path, only the extension says anything about the job.
		{`(?i)\b[a-z]:\\\S*\\|(?:^|\s)[~.]?/\S*/`, " "},
		{`(?i)[\w./-]*\w\.(tar)\.\w+|[\w./-]*\w\.(` + extensions + `)\b`, "$1$2"},
		// Pasted notations and numbers.
		{`(?:[\d*][\d*/,-]* ){2,4}\*(?: [\w*/,-]+)?`, "cron expression"},
		{`\S*(?:\\[dws][+*{]|\[\w-\w\S*\][+*{]|\(\?[:=!<])\S*`, "regex"},
		{`\S+%[0-9A-F]{2}\S*`, "url percent decode"},
		{`\\u[[:xdigit:]]{4}`, " unicode escape decode "},
		{`\bU\+[[:xdigit:]]{4,6}`, "code point"},
		{`&#?\w{2,6};`, " html entities decode "},
		{`Ã.|â€`, " mojibake "},
		{`#(?:[[:xdigit:]]{6}|[[:xdigit:]]{3})\b`, "hex color"},
		{`\b\d+(?:\.\d+){3}/\d+|\s/\d\d\b`, " cidr"},
		{`\b\d+(?:\.\d+){3}\b`, "ip"},
		{`\bv?\d+\.\d+\.\d+\b`, "version"},
		{`\b\d{4}-\d\d-\d\d\S*|\b\d\d?/\d\d?/\d{2,4}\b`, "date"},
		{`\bs/\S+/\S*/[gi]*`, "sed"},
		{`\^M|\\r\\n`, " crlf "},
		{`\b1[3-9]\d{8}(?:\d{3})?\b`, "timestamp"},
		{`\b[01]{8}(?: [01]{8})+\b`, "binary decode"},
		{`\b[[:xdigit:]]{32,}\b`, "hex digest"},
		{`\b(?:[2-7][[:xdigit:]] ?){2,}[2-7][a-fA-F](?: ?[2-7][[:xdigit:]])*\b`, "hex decode"},
		{`\b(?:[[:xdigit:]]{2}[:-]){5}[[:xdigit:]]{2}\b`, "mac address"},
		{`\S*\w=[^\s&]*&\w+=\S*`, "query string"},
		{`\{\s*".*\}`, "json"},
		{`[A-Za-z\d+/]{6,}==?(?:\s|$)`, "base64 decode "},
		{`(?:^|\s)(?:[.-]{1,5} ){2,}[.-]+`, " morse decode"},
		{`\b(?:[MDCLXVI]{5,}|[XV][XVI]{2,})\b`, "roman"},
		{`(?i)\b(this|these|some) (\S+[ -])?(?:encoded|escaped|encrypted) (string|text|message|data|value|blob)`, "$1 $2 decode $3"},
		{`\S*(?:\w\[[\d*]\]\.|\$\.)\S+|\b(?:[a-z_]{4,}\.){2,}[a-z_]{4,}\b`, "nested path"},
		{`(?i)\b(?:0x[[:xdigit:]]+|\d+) (in|to|into|as|from) (binary|hex|octal|decimal|base)`, "number $1 $2"},
		{`\b0x[[:xdigit:]]+\b`, "hex"},
		{`\b\d{5,}\.\d+\b`, "number"},
		{`</?[a-z][a-z\d]*>`, " html "},
		// What people write in many ways and tools in one.
		{`(?i)\b(base|sha|utf|rot|crc|md)[ -](\d+)\b`, "$1$2"},
		{`(?i)\b(\d+) ?(kb|mb|gb)\b`, "$1$2 filesize"},
		{`(?i)\b\d+ ?(?:megs?|gigs?|gigabytes|megabytes)\b`, "filesize"},
		{`(?i)\b\d{2,} ?(?:x|×|by) ?\d{2,}\b|\b\d+ ?(?:px|pixels)\b`, "pixels"},
		{`(?i)\b\d+(?::\d\d)? ?[ap]m\b`, "time zone"},
		{`\b\d+:\d\d\b`, "timecode"},
		{`(?i)\bpages? \d+ ?(?:-|–|to|through) ?\d+`, "some pages"},
		{`(?i)\b(?:char\w*|positions?|index) \d+ ?(?:-|–|to|through) ?\d+`, "substring"},
		{`(?i)\b(first|last|top) \d+ `, "$1 "},
		{`(?i)\b\d+ times\b`, "n times"},
		{`\b([a-z]+)2([a-z]{2,})\b`, "$1 to $2"},
		{`->|=>|→`, " to "},
	} {
		shapes = append(shapes, shape{regexp.MustCompile(rule[0]), rule[1]})
	}
	return shapes
}

// read turns a request into tokens, with its shapes named and its typos corrected.
func (x *Index) read(request string) []token {
	for _, s := range x.shapes {
		request = s.pattern.ReplaceAllString(request, s.words)
	}
	asked := x.significant(request)
	for i, word := range asked {
		asked[i] = x.correct(word)
	}
	return x.tokens(asked)
}

// isQuestion reports whether a request asks about something, unlike "how do I" and "is there a way", which ask for it to be done.
func isQuestion(query []token) bool {
	return len(query) > 1 && hasWord(query[:1], "what", "which", "how", "does", "is", "are", "when", "who", "where", "was", "did", "has") &&
		!hasWord(query[1:min(len(query), 3)], "i", "we", "you", "to", "there", "possible", "best", "easiest", "way")
}

// correct returns the known word that an unknown one is a slip for. Short words are too easily one another.
func (x *Index) correct(word string) string {
	if t := x.tokens([]string{word})[0]; len(word) < 4 || len(word) > 24 || t.stem == "" || t.ideas != nil || x.rarity[t.stem] > 0 || strings.ContainsAny(word[:1], "0123456789") {
		return word
	}
	best, least := word, 2+len(word)/9
	for _, known := range x.spellings {
		if known[0] == word[0] && len(known) >= len(word)-1 && len(known) <= len(word)+2 && maySlip(word, known) {
			if distance := nearest.Distance(word, known); distance < least || distance == least && best != word && sharedStart(word, known) > sharedStart(word, best) {
				best, least = known, distance
			}
		}
	}
	return best
}

// sharedStart breaks ties between corrections: people mostly get the start of a word right.
func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// maySlip keeps short words from being taken for one another, as "story" for "store": they may only have letters swapped.
func maySlip(a, b string) bool {
	if longer := max(len(a), len(b)); longer > 5 || longer == 5 && len(a) != len(b) {
		return true
	}
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
