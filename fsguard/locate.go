package fsguard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
)

// maxLinks is how many symbolic links one path may pass through, as in the kernel.
const maxLinks = 40

// A File is a regular file or a folder that the policy lets a caller read.
type File struct {
	// Path is the real path, free of symbolic links.
	Path    string
	Size    int64
	Mode    fs.FileMode
	ModTime time.Time
	// OnlyIfZip marks a name that both documents and private keys use. Whoever reads it must check.
	OnlyIfZip bool
}

func (g *Guard) fileOf(path string, info fs.FileInfo) File {
	file := File{Path: path, Mode: info.Mode(), ModTime: info.ModTime()}
	if !info.IsDir() {
		file.Size, file.OnlyIfZip = info.Size(), !g.policy.Open && policy.MayBeKey(path)
	}
	return file
}

// Locate finds the file or folder that a caller names. Whatever the policy
// refuses is refused before the disk is touched, so a refusal reveals nothing.
func (g *Guard) Locate(given string) (File, error) {
	file, err := g.locate(given)
	return file, blame(given, err)
}

func (g *Guard) locate(given string) (File, error) {
	path, err := g.absolute(given)
	if err != nil {
		return File{}, err
	}
	if path, err = g.resolve(path, false); err != nil {
		return File{}, err
	}
	if !g.inRoots(path) {
		return File{}, g.outsideRoots()
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil && !g.policy.Open && policy.MayBeKey(path):
		return File{}, tools.KeyRefusal()
	case err != nil:
		return File{}, g.explain(path, err)
	case !info.IsDir() && !info.Mode().IsRegular():
		return File{}, errNotRegular()
	}
	return g.fileOf(path, info), nil
}

func errNotRegular() error {
	return tools.Errorf(tools.UnsupportedInput, "it is a pipe, socket or device, not a regular file").WithHint("Save its content to a file first.")
}

// resolve returns the real path of as much of path as exists, followed by the rest.
// The policy is applied to each link's target before that target is looked at.
func (g *Guard) resolve(path string, writing bool) (string, error) {
	for links := 0; links <= maxLinks; links++ {
		top, rest, inside := g.split(path, writing)
		if !inside && links > 0 {
			// A target may reach an allowed folder by a third spelling.
			if resolved, err := resolveLocal(path); err == nil {
				path = resolved
				top, rest, inside = g.split(path, writing)
			}
			if !inside {
				return "", tools.Errorf(tools.Denied, "it is a link that leads outside the allowed folders (%s)", g.listFolders()).
					WithHint("To allow it, start glovebox with --allow and the folder that it leads to.")
			}
		}
		if !inside {
			return "", g.outside(path)
		}
		if err := g.checkNames(path); err != nil {
			return "", err
		}
		next, isLink, err := g.descend(top, rest, !writing)
		if err != nil {
			return "", err
		}
		if path = next; !isLink {
			return path, g.checkNames(path)
		}
	}
	return "", tools.Errorf(tools.NotFound, "it is a link that leads round in a circle")
}

// resolveLocal never looks at a path on another machine, which Windows would send the user's credentials to.
func resolveLocal(path string) (string, error) {
	if len(filepath.VolumeName(path)) > len("C:") {
		return "", fs.ErrInvalid
	}
	return policy.RealPath(path)
}

// split divides path into the real path of the folder that allows it, and the names below that.
func (g *Guard) split(path string, writing bool) (top string, rest []string, inside bool) {
	folder, inside := g.folderOf(path)
	switch {
	case g.policy.Open:
		folder = policy.Folder{Path: filepath.VolumeName(path) + string(filepath.Separator)}
	case !inside && writing:
		folder = g.policy.Out
	}
	spelling := spellingIn(folder, path)
	return folder.Path, strings.FieldsFunc(path[len(spelling):], func(r rune) bool { return r == filepath.Separator }), spelling != ""
}

// descend follows names from a real folder, until the first link or missing name.
func (g *Guard) descend(at string, names []string, fuzzy bool) (path string, isLink bool, err error) {
	for i, name := range names {
		info, err := os.Lstat(filepath.Join(at, name))
		if errors.Is(err, fs.ErrNotExist) && fuzzy {
			if name, err = g.lookalike(at, name); err != nil {
				return "", false, err
			}
			info, err = os.Lstat(filepath.Join(at, name))
		}
		if err != nil {
			return filepath.Join(at, filepath.Join(names[i:]...)), false, nil //nolint:nilerr // the caller meets the error again, and words it
		}
		// Windows reports a junction as irregular.
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			if target, err := os.Readlink(filepath.Join(at, name)); err == nil {
				if !filepath.IsAbs(target) {
					target = filepath.Join(at, target)
				}
				return filepath.Join(target, filepath.Join(names[i+1:]...)), true, nil
			}
		}
		at = longName(filepath.Join(at, name))
	}
	return at, false, nil
}

// lookalike returns the one entry of folder that looks like name, or else name itself.
func (g *Guard) lookalike(folder, name string) (string, error) {
	var matches []string
	want := LooksLike(name)
	entries, _ := g.entries(folder) // a folder that cannot be listed offers no match
	for _, entry := range entries {
		if LooksLike(entry) == want && g.checkNames(filepath.Join(folder, entry)) == nil {
			matches = append(matches, entry)
		}
	}
	switch len(matches) {
	case 0:
		return name, nil
	case 1:
		return matches[0], nil
	}
	return "", tools.Errorf(tools.NotFound, "no file has exactly this name, and several look like it: %+q", matches).WithHint("Give one of them exactly.")
}

// explain words a failure to reach path.
func (g *Guard) explain(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		if g.policy.Open {
			return tools.Errorf(tools.NotFound, "there is no such file").WithHint("Check the path.")
		}
		return tools.Errorf(tools.NotFound, "there is no such file").WithHint("Check the path, or look for the file with find-files.")
	case errors.Is(err, syscall.ELOOP):
		return tools.Errorf(tools.Denied, "its path changed into a link while it was being opened").WithHint("Try again.")
	case errors.Is(err, syscall.ENAMETOOLONG):
		return tools.Errorf(tools.Limit, "the name is too long for the file system")
	case errors.Is(err, fs.ErrPermission) && mayAccess(path, false):
		return tools.Errorf(tools.Denied, "the sandbox keeps it closed, because it or its folder has changed since start").WithHint("Restart glovebox.")
	case errors.Is(err, fs.ErrPermission):
		return tools.Errorf(tools.Denied, "the user that glovebox runs as has no permission for it").WithHint("Check its owner and mode.")
	}
	return err
}

// Open opens a located file for reading. It follows no link, so a swap since
// Locate cannot redirect it, and it judges the handle rather than the name.
func (g *Guard) Open(file File) (*os.File, File, error) {
	handle, err := openFile(file.Path)
	if err != nil {
		return nil, file, blame(file.Path, g.explain(file.Path, err))
	}
	info, err := handle.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotRegular()
	}
	if err != nil {
		handle.Close()
		return nil, file, blame(file.Path, err)
	}
	return handle, g.fileOf(file.Path, info), nil
}
