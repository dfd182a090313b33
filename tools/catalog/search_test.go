package catalog

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// measure returns the shares of a file's requests for which a right tool is first, and in the top three.
// Each line is a request, a tab, and the right tools. The labels are a model's.
func measure(t *testing.T, c *Catalog, file string) (first, topThree float64) {
	t.Helper()
	content, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(content)), "\n")
	for _, line := range lines {
		request, right, _ := strings.Cut(line, "\t")
		var names []string
		for _, hit := range c.Search(request) {
			names = append(names, hit.Tool.Name)
		}
		place := slices.IndexFunc(names, func(name string) bool { return slices.Contains(strings.Fields(right), name) })
		if place == 0 {
			first++
		} else if os.Getenv("SHOW_MISSES") != "" {
			t.Logf("%s: %s is at %d, after %s", request, right, place+1, names[:min(len(names), 3)])
		}
		if place >= 0 && place < 3 {
			topThree++
		}
	}
	n := float64(len(lines))
	t.Logf("%s: of %v requests, %v first (%.1f%%), %v in the top three (%.1f%%)", file, n, first, 100*first/n, topThree, 100*topThree/n)
	return first / n, topThree / n
}

// TestSearchQuality guards the figures in docs/performance.md. The goal for the top three is 98%, which
// the held-out requests do not reach. Never tune on them: move them to tuning.tsv, and have new ones written blind.
func TestSearchQuality(t *testing.T) {
	c := New()
	for _, file := range []string{"tuning.tsv", "heldout.tsv"} {
		if first, topThree := measure(t, c, file); first < 0.90 || topThree < 0.97 {
			t.Errorf("%s is below 90%% first or 97%% in the top three", file)
		}
	}
}

func TestEveryNameFindsItself(t *testing.T) {
	c := New()
	for _, hit := range c.index().hits {
		name := hit.Tool.Name
		if entry, err := c.Lookup(hit.Name); err == nil && entry.Tool.Name == name {
			name = hit.Name
		}
		if got := c.Search(name)[0]; got.Tool.Name != hit.Tool.Name || len(got.Preset) != len(hit.Preset) {
			t.Errorf("%s finds %s", name, got.Name)
		}
	}
}

func TestPresetComesOnlyWhenAskedFor(t *testing.T) {
	c := New()
	for request, want := range map[string]string{"compress this pdf to 200 KB": `"200kb"`, "compress this pdf to 700kb": "", "make this pdf small enough to email": ""} {
		if hit := c.Search(request)[0]; hit.Tool.Name != "compress-pdf" || string(hit.Preset["target"]) != want {
			t.Errorf("%s finds %s", request, hit.Name)
		}
	}
	if hits := c.Search("the of qqqq"); len(hits) > 0 {
		t.Errorf("nonsense finds %s", hits[0].Name)
	}
}

func BenchmarkSearch(b *testing.B) {
	c := New()
	c.index()
	for b.Loop() {
		c.Search("I scanned each side separately, now I have front.pdf and back.pdf and need them jioned up")
	}
}

func BenchmarkIndex(b *testing.B) {
	c := New()
	for b.Loop() {
		newIndex(c)
	}
}
