package pipeline

import (
	"testing"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
	"github.com/glovebox-mcp/glovebox/tools/text/urljson"
)

func find(id string) *text.Utility {
	for _, u := range urljson.Utilities() {
		if u.ID == id {
			return &u
		}
	}
	return nil
}

// FuzzPipeline checks that whatever is read survives its own share link, with the same result.
func FuzzPipeline(f *testing.F) {
	f.Add(`[{"type":"each","split":{"mode":"json-array"},"onError":"empty","steps":[{"utilityId":"json_minify","condition":{"kind":"nonEmpty"}}]}]`, `[1,"x",{}]`)
	f.Add(`{"v":2,"steps":[{"id":"step2","type":"branch","branches":[[{"utilityId":"url_encode"}],[]],"merge":{"mode":"zip"}},{"type":"macro","steps":[]}]}`, "a b\nc")
	f.Fuzz(func(t *testing.T, document, input string) {
		parsed, err := js.Parse(document)
		if err != nil {
			return
		}
		p, err := ReadDocument(parsed)
		if err != nil || p.Bind(find) != nil {
			return
		}
		for s := range walk(p.steps) {
			if s.condition != nil && s.condition.kind == "regex" { // only a worker's timeout bounds a pattern
				return
			}
		}
		shared, err := Open(p.Share())
		if err != nil || shared.Bind(find) != nil {
			t.Fatalf("its own link does not open: %v", err)
		}
		output := func(p *Pipeline) string {
			return string(p.Run(text.OfString(input), func(string, string) {}).Output.Bytes())
		}
		if got, want := output(shared), output(p); got != want {
			t.Errorf("shared, it gives %q; before, %q", got, want)
		}
	})
}

func FuzzShareLink(f *testing.F) {
	f.Add("https://example.com/#/p/N4IgbiBcBMA0IGcAuBTADgqBtUBLAJlCAIYjwCuSuANrkgJ4CShkISATrgLYgC%2BAuryA")
	f.Fuzz(func(t *testing.T, link string) {
		if p, err := Open(link); (p == nil) == (err == nil) {
			t.Errorf("got %v and %v", p, err)
		}
	})
}
