// Package fsguard is the only code that turns a caller's path into a handle, or
// a result into a file. It never reads a file's content.
//
// The kernel keeps the process inside the policy's folders. This package adds
// what the kernel cannot say: name rules, client roots, where results may go, and
// that nothing is replaced. Its errors are *[tools.Error] values.
package fsguard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
)

// A Guard applies a policy to paths. It is immutable.
type Guard struct {
	policy *policy.Policy
	roots  []string
}

// New returns the guard of a policy.
func New(p *policy.Policy) *Guard { return &Guard{policy: p} }

// Within returns a guard narrowed to a client's roots, given as paths or file URIs.
// Roots never widen access, and those outside the allowed folders are not touched on disk.
func (g *Guard) Within(roots []string) *Guard {
	narrowed := New(g.policy)
	for _, root := range roots {
		path, err := g.absolute(root)
		if err != nil {
			continue
		}
		narrowed.roots = append(narrowed.roots, path)
		if _, inside := g.folderOf(path); inside {
			if resolved, err := policy.RealPath(path); err == nil {
				narrowed.roots = append(narrowed.roots, resolved)
			}
		}
		for _, folder := range g.policy.Folders {
			if policy.Contains(path, folder.Given) {
				narrowed.roots = append(narrowed.roots, folder.Path)
			}
		}
	}
	return narrowed
}

// Folders returns the real paths of the folders that can be read, after narrowing.
func (g *Guard) Folders() []string {
	var folders []string
	for _, folder := range g.policy.Folders {
		folders = append(folders, folder.Path)
	}
	for _, root := range g.roots {
		if folder, inside := g.folderOf(root); inside && policy.Contains(folder.Path, root) {
			folders = append(folders, root)
		}
	}
	folders = slices.DeleteFunc(folders, func(path string) bool { return g.checkNames(path) != nil || !g.inRoots(path) })
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

// folderOf returns the innermost allowed folder that holds path, under either of its spellings.
func (g *Guard) folderOf(path string) (found policy.Folder, inside bool) {
	depth := -1
	for _, folder := range g.policy.Folders {
		for _, spelling := range []string{folder.Path, folder.Given} {
			if policy.Contains(spelling, path) && len(spelling) > depth {
				found, depth = folder, len(spelling)
			}
		}
	}
	return found, depth >= 0
}

// inRoots reports whether the client's roots leave a real path usable. A root
// narrows the folder that it lies in; a folder that the user named and no root touches stays whole.
func (g *Guard) inRoots(path string) bool {
	if len(g.roots) == 0 || slices.ContainsFunc(g.roots, func(root string) bool { return policy.Contains(root, path) }) {
		return true
	}
	return slices.ContainsFunc(g.policy.Folders, func(folder policy.Folder) bool {
		touched := slices.ContainsFunc(g.roots, func(root string) bool { return policy.Contains(folder.Path, root) })
		return policy.Contains(folder.Path, path) && !folder.Default && !touched
	})
}

// checkNames applies the name rules to a path, without touching the disk.
func (g *Guard) checkNames(path string) error {
	p := g.policy
	if p.Open {
		return nil
	}
	top := ""
	if folder, inside := g.folderOf(path); inside {
		top = spellingIn(folder, path)
	}
	if out := spellingIn(p.Out, path); len(out) > len(top) {
		top = out
	}
	switch {
	case policy.InSecretFolder(path):
		return tools.Errorf(tools.Denied, "it lies in a folder that holds keys or application data").WithHint("No flag allows such folders.")
	case path != top && policy.IsSecretName(filepath.Base(path)):
		return tools.Errorf(tools.Denied, "files of this name usually hold keys or passwords").WithHint("No flag allows them; if this one is harmless, the user can rename it.")
	case inAnyCase(p.SettingsDir, path), inAnyCase(p.CacheDir, path), inAnyCase(p.AuditFile, path):
		return tools.Errorf(tools.Denied, "it is one of glovebox's own files").WithHint("No tool can reach them.")
	case p.Denies(path):
		return tools.Errorf(tools.Denied, "it matches a --deny pattern").WithHint("Only the user can change that flag.")
	}
	for at := path; len(at) > len(top) && at != filepath.Dir(at); at = filepath.Dir(at) {
		name := filepath.Base(at)
		if !policy.IsHidden(name) && (!policy.IsAppData(name) || !p.IsHome(filepath.Dir(at))) {
			continue
		}
		refusal := tools.Errorf(tools.Denied, "%s is hidden or belongs to an application", name)
		if at == path {
			return refusal.WithHint("If it is harmless, the user can copy it to a visible name.")
		}
		return refusal.WithHint("To allow that folder, start glovebox with %s.", allowFlag(at))
	}
	return nil
}

// inAnyCase is for refusals, which must hold on a disk that ignores case.
func inAnyCase(folder, path string) bool {
	return policy.Contains(strings.ToLower(folder), strings.ToLower(path))
}

// spellingIn returns the spelling of folder that path begins with, or "".
func spellingIn(folder policy.Folder, path string) string {
	switch {
	case policy.Contains(folder.Given, path) && (len(folder.Given) > len(folder.Path) || !policy.Contains(folder.Path, path)):
		return folder.Given
	case policy.Contains(folder.Path, path):
		return folder.Path
	}
	return ""
}

// outside is the refusal of a path in no allowed folder. It depends on nothing on the disk.
func (g *Guard) outside(path string) error {
	if policy.InSecretFolder(path) {
		return g.checkNames(path)
	}
	hint := fmt.Sprintf("To allow it, start glovebox with %s.", allowFlag(filepath.Dir(path)))
	for _, problem := range g.policy.Unusable {
		hint += " Note that " + problem + "."
	}
	return tools.Errorf(tools.Denied, "it is outside the allowed folders (%s)", g.listFolders()).WithHint("%s", hint)
}

func (g *Guard) outsideRoots() error {
	return tools.Errorf(tools.Denied, "it is outside the client's roots, which leave only %s", g.listFolders()).
		WithHint("Add its folder to the client's workspace, or start glovebox with --ignore-roots.")
}

func (g *Guard) listFolders() string {
	if folders := g.Folders(); len(folders) > 0 {
		return strings.Join(folders, ", ")
	}
	return "no folder"
}

func allowFlag(folder string) string {
	if strings.ContainsAny(folder, " '&()$;") {
		return `--allow "` + folder + `"`
	}
	return "--allow " + folder
}

// blame names the caller's own spelling of a path as the cause of err.
func blame(given string, err error) error {
	if err == nil {
		return nil
	}
	blamed := tools.AsError(err)
	blamed.Input = given
	return blamed
}
