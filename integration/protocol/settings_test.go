package protocol_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

type usage struct {
	Version int
	Tools   map[string]struct{ Count int }
}

func withSettings(t *testing.T, folder string, flags ...string) *h.Server {
	t.Helper()
	cmd := h.Command(t, "/", append([]string{"mcp"}, flags...)...)
	cmd.Env = append(cmd.Env, "GLOVEBOX_CONFIG_DIR="+folder)
	return h.Connect(t, cmd)
}

func TestFavourites(t *testing.T) {
	folder := h.Folder(t)
	daysAgo := func(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }
	h.Write(t, folder, "usage.json", fmt.Sprintf(`{"version":1,"tools":{"find-files":{"count":1,"last":%q},"file-pipeline":{"count":9,"last":%q},`+
		`"checksum-calculator":{"count":2,"last":%q},"job-status":{"count":"9","last":%[1]q}}}`, daysAgo(0), daysAgo(92), daysAgo(89)))
	s := withSettings(t, folder)
	if got := s.Listed(); got[0] != "checksum-calculator" || len(got) != 4 {
		t.Errorf("listed %q", got)
	}
	s.Call("find-files", "").OK()
	if got := withSettings(t, folder).Listed(); len(got) != 5 {
		t.Errorf("after a second use, listed %q", got)
	}
	before := string(h.Read(t, filepath.Join(folder, "usage.json")))
	forgetful := withSettings(t, folder, "--no-memory")
	forgetful.Call("find-files", "").OK()
	if !slices.Equal(forgetful.Listed(), metaTools) || string(h.Read(t, filepath.Join(folder, "usage.json"))) != before {
		t.Error("--no-memory used or recorded usage")
	}
}

func TestTwoServersLoseNoCounts(t *testing.T) {
	folder := h.Folder(t)
	servers := []*h.Server{withSettings(t, folder), withSettings(t, folder)}
	var ids []int
	for i := range 100 {
		ids = append(ids, servers[i%2].Begin("find-files", ""))
	}
	for i, id := range ids {
		servers[i%2].Finish(id).OK()
	}
	if got := h.Decode[usage](t, h.Read(t, filepath.Join(folder, "usage.json"))); got.Version != 1 || got.Tools["find-files"].Count != 100 || len(h.Tree(t, folder)) != 1 {
		t.Errorf("usage is %+v, beside %q", got, h.Tree(t, folder))
	}
}

func TestBrokenFilesAreReportedAndSurvived(t *testing.T) {
	folder := h.Folder(t)
	h.Write(t, folder, "settings.json", "\uFEFF"+`{"tools":"find-files","memory":"yes"}`)
	h.Write(t, folder, "usage.json", `{"version":1,"too`)
	s := withSettings(t, folder)
	s.Call("find-files", "").OK()
	listed := s.Listed()
	if s.Close(); listed[0] != "find-files" || !strings.Contains(s.Stderr(), "settings.json is broken") || !strings.Contains(s.Stderr(), "usage.json is broken") {
		t.Errorf("listed %q, and said %s", listed, s.Stderr())
	}
}

func TestRoundertoolsSettingsArePickedUp(t *testing.T) {
	home := h.Folder(t)
	base := filepath.Join(home, map[string]string{"linux": ".config", "darwin": "Library/Application Support"}[runtime.GOOS])
	h.Write(t, base, "roundertools/settings.json", `{"tools":"find-files"}`)
	old := h.Write(t, base, "roundertools/usage.json", `{"version":1,"tools":{"find-files":{"count":7,"last":"2025-01-01"}}}`)
	cmd := h.Command(t, "/", "mcp")
	cmd.Env = append(cmd.Env, "HOME="+home, "APPDATA="+home)
	s := h.Connect(t, cmd)
	s.Call("find-files", "").OK()
	count := func(path string) int { return h.Decode[usage](t, h.Read(t, path)).Tools["find-files"].Count }
	if s.Listed()[0] != "find-files" || count(filepath.Join(base, "glovebox", "usage.json")) != 8 || count(old) != 7 {
		t.Errorf("listed %q; the old file has %d uses", s.Listed(), count(old))
	}
}

func TestWithoutAHome(t *testing.T) {
	dir := h.Folder(t)
	cmd := h.Command(t, "/", "mcp", "--allow", dir)
	cmd.Env = []string{"TMPDIR=" + h.Folder(t), "SystemRoot=" + os.Getenv("SystemRoot")}
	h.Connect(t, cmd).Run("zip-files", "", h.Write(t, dir, "a", "x")).File()
}
