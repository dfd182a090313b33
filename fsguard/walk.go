package fsguard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/policy"
)

// maxKeySize is more than any private key takes, and less than any presentation.
const maxKeySize = 64 << 10

// LeftOut counts what a listing did not show.
type LeftOut struct {
	// Refused are hidden and key names. Special are links, pipes and devices.
	Refused, Special int
}

// List returns the files and folders directly in a located folder that a caller
// may read, sorted by name. Links are not followed.
func (g *Guard) List(folder File, leftOut *LeftOut) ([]File, error) {
	names, err := g.entries(folder.Path)
	if err != nil {
		return nil, blame(folder.Path, g.explain(folder.Path, err))
	}
	var files []File
	for _, name := range names {
		path := filepath.Join(folder.Path, name)
		// The command line has no name rules for what the user names, but a folder does not name its entries.
		if policy.IsHidden(name) || policy.IsSecretName(name) || g.checkNames(path) != nil {
			leftOut.Refused++
			continue
		}
		switch info, err := os.Lstat(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, blame(path, g.explain(path, err))
		case !info.IsDir() && !info.Mode().IsRegular():
			leftOut.Special++
		case !info.IsDir() && policy.MayBeKey(name) && info.Size() <= maxKeySize:
			leftOut.Refused++
		default:
			files = append(files, g.fileOf(path, info))
		}
	}
	return files, nil
}

// entries returns the sorted names in a folder. The kernel does not let a home
// folder be listed, so its entries are those that were granted one by one.
func (g *Guard) entries(folder string) ([]string, error) {
	var names []string
	handle, err := openListing(folder)
	if err == nil {
		defer handle.Close()
		names, err = handle.Readdirnames(-1)
	} else if errors.Is(err, fs.ErrPermission) {
		for _, grant := range g.policy.FolderGrants() {
			if rest, _ := filepath.Rel(folder, grant.Path); grant.Rights&policy.Read != 0 && rest != "." && policy.Contains(folder, grant.Path) {
				name, _, _ := strings.Cut(rest, string(filepath.Separator))
				names, err = append(names, name), nil
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Unreachable returns the allowed folders that the kernel keeps closed although
// they were granted, as happens on some mounts of WSL2 and Docker Desktop.
func (g *Guard) Unreachable() (folders []string) {
	for _, folder := range g.policy.Folders {
		whole := func(grant policy.Grant) bool { return grant.Path == folder.Path }
		if handle, err := openListing(folder.Path); err == nil {
			handle.Close()
		} else if slices.ContainsFunc(g.policy.FolderGrants(), whole) && mayAccess(folder.Path, false) {
			folders = append(folders, folder.Path)
		}
	}
	return folders
}
