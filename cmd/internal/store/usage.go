package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/glovebox-mcp/glovebox/policy"
)

const (
	usageFile    = "usage.json"
	usageVersion = 1
	maxEntries   = 200

	// A favourite has been used at least favouriteCount times, last within favouriteDays.
	favouriteCount = 2
	favouriteDays  = 90
	maxFavourites  = 5
)

// Usage is how often each tool has been used.
type Usage struct {
	Version int            `json:"version"`
	Tools   map[string]use `json:"tools"`
}

type use struct {
	Count int    `json:"count"`
	Last  string `json:"last"`
}

// LoadUsage reads the usage. A broken file gives an empty one, with the error.
func LoadUsage() (Usage, error) {
	content, path, err := policy.ReadStored(usageFile)
	usage, parseErr := parseUsage(content)
	if err = cmp.Or(err, parseErr); err != nil {
		err = fmt.Errorf("%s is broken (%w), so there are no favourites; the next use replaces it", path, err)
	}
	return usage, err
}

// parseUsage drops the entries that are not valid, and reads another version as empty.
func parseUsage(content []byte) (Usage, error) {
	usage := Usage{Version: usageVersion, Tools: map[string]use{}}
	var stored struct {
		Version float64
		Tools   map[string]json.RawMessage
	}
	if len(content) == 0 {
		return usage, nil
	}
	if err := json.Unmarshal(content, &stored); err != nil || stored.Version != usageVersion {
		return usage, err
	}
	for name, raw := range stored.Tools {
		var entry use
		if json.Unmarshal(raw, &entry) != nil || entry.Count < 1 || !isToolName(name) {
			continue
		}
		if _, err := time.Parse(time.DateOnly, entry.Last); err == nil {
			usage.Tools[name] = entry
		}
	}
	return usage, nil
}

func isToolName(name string) bool {
	return name != "" && len(name) <= 64 && name[0] != '-' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// Favourites returns the tools that are used most, and still in use.
func (u Usage) Favourites(today time.Time) []string {
	since := today.AddDate(0, 0, -favouriteDays).Format(time.DateOnly)
	names := []string{}
	for name, entry := range u.Tools {
		if entry.Count >= favouriteCount && entry.Last >= since {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(u.Tools[b].Count, u.Tools[a].Count), cmp.Compare(u.Tools[b].Last, u.Tools[a].Last), cmp.Compare(a, b))
	})
	return names[:min(len(names), maxFavourites)]
}

// Count adds one use of a tool to the file in folder. Until that file exists, it
// builds on inherited, which was read before confinement closed other folders.
func Count(folder, tool string, inherited Usage) error {
	return update(folder, func() error {
		path := filepath.Join(folder, usageFile)
		content, err := os.ReadFile(path)
		usage, _ := parseUsage([]byte(strings.TrimPrefix(string(content), "\uFEFF"))) // a broken file was reported at the start
		if err != nil {
			maps.Copy(usage.Tools, inherited.Tools)
		}
		usage.Tools[tool] = use{usage.Tools[tool].Count + 1, time.Now().Format(time.DateOnly)}
		for len(usage.Tools) > maxEntries {
			delete(usage.Tools, slices.MinFunc(slices.Collect(maps.Keys(usage.Tools)), func(a, b string) int {
				return cmp.Or(cmp.Compare(usage.Tools[a].Last, usage.Tools[b].Last), cmp.Compare(usage.Tools[a].Count, usage.Tools[b].Count), cmp.Compare(a, b))
			}))
		}
		return write(path, usage)
	})
}
