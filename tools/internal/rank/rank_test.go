package rank

import (
	"slices"
	"strings"
	"testing"
)

func sample() []Document {
	return []Document{
		{Name: "compress-pdf", Summary: "Makes a PDF smaller.", Takes: []string{"pdf"}, Makes: true},
		{Name: "compress-video", Summary: "Makes a video smaller.", Takes: []string{"mp4", "mov"}, Makes: true},
		{Name: "number-pages", Summary: "Numbers the pages of a PDF.", Takes: []string{"pdf"}, Makes: true},
		{Name: "info", Summary: "Gives a file's size and pages.", Keywords: []string{"pages"}},
		{Name: "runner", Summary: "Runs tools in turn.", Chains: true},
		{Name: "csv_to_json", OnText: true},
		{Name: "json_to_csv", OnText: true},
		{Name: "base64_decode", OnText: true},
		{Name: "base64_encode", OnText: true},
		{Name: "cron_describe", OnText: true},
	}
}

func TestRules(t *testing.T) {
	documents := sample()
	for i := range documents {
		documents[i].Group = documents[i].Name
	}
	x := New(documents)
	for _, c := range []struct{ rule, request, want string }{
		{"synonym", "shrink the movie", "compress-video"},
		{"typo", "comrpess vidoe", "compress-video"},
		{"only a path's extension counts", `shrink C:\pdf\number-pages.mov`, "compress-video"},
		{"direction", "json to csv", "json_to_csv"},
		{"direction reversed", "get json from csv", "csv_to_json"},
		{"a result is encoded", "put it in base64", "base64_encode"},
		{"a source is decoded", "base64 to words", "base64_decode"},
		{"pasted base64", "aGVsbG8gd29ybGQ=", "base64_decode"},
		{"pasted cron line", "*/5 * * * *", "cron_describe"},
		{"question", "what pages has it", "info"},
		{"job", "do the pages", "number-pages"},
		{"several steps", "number the pages, then shrink it", "runner"},
	} {
		scores := x.Scores(c.request)
		if best := slices.Max(scores); best == 0 || documents[slices.Index(scores, best)].Name != c.want {
			t.Errorf("%s: %q scores %.1f, want %s first", c.rule, c.request, scores, c.want)
		}
	}
	for _, request := range []string{"", "then", "the of", "\xff\xfe", strings.Repeat("qz ", maxRequest) + "csv"} {
		if best := slices.Max(x.Scores(request)); best != 0 {
			t.Errorf("%.20q scores %v", request, best)
		}
	}
}
