package policy

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Contains reports whether path is folder or lies below it. Both are clean and absolute.
func Contains(folder, path string) bool {
	if folder == "" || len(path) < len(folder) {
		return false
	}
	head, rest := path[:len(folder)], path[len(folder):]
	same := head == folder || runtime.GOOS == "windows" && strings.EqualFold(head, folder)
	return same && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// Expand makes a configured path absolute. Clients start the server with no shell, so a leading ~ arrives as it is.
func (p *Policy) Expand(path string) string {
	path = p.ExpandHome(strings.TrimSpace(path))
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// ExpandHome replaces a leading ~ with the home folder.
func (p *Policy) ExpandHome(path string) string {
	if p.Home != "" && (path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) {
		return p.Home + string(filepath.Separator) + path[min(2, len(path)):]
	}
	return path
}

// resolveExisting resolves the symbolic links in as much of path as exists.
func resolveExisting(path string) string {
	if resolved, err := RealPath(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolveExisting(parent), filepath.Base(path))
}

func homeFolder() string {
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		return filepath.Clean(home)
	}
	return accountHome()
}

// accountHome is the home folder on record for the user, which HOME may not name.
func accountHome() string {
	if account, err := user.Current(); err == nil && filepath.IsAbs(account.HomeDir) {
		return filepath.Clean(account.HomeDir)
	}
	return ""
}

// allow sets the folders: those named or, with none, the home folder and the working folder.
func (p *Policy) allow(writable, readOnly []string) {
	named := false
	for i, path := range slices.Concat(readOnly, writable) {
		if strings.TrimSpace(path) != "" {
			named = true
			p.addFolder(Folder{Given: p.Expand(path), ReadOnly: i < len(readOnly)})
		}
	}
	if named {
		return
	}
	if len(writable)+len(readOnly) > 0 {
		p.Notices = append(p.Notices, "--allow or --read-only is empty, so the default folders are allowed: the home and working folders")
	}
	if p.Home != "" && p.Home != filepath.Dir(p.Home) {
		p.addFolder(Folder{Given: p.Home, Default: true})
	}
	if working, err := os.Getwd(); err == nil && !isSystemFolder(resolveExisting(working)) {
		p.addFolder(Folder{Given: working, Default: true})
	}
}

func (p *Policy) addFolder(folder Folder) {
	folder.Path = resolveExisting(folder.Given)
	problem := ""
	switch info, err := os.Stat(folder.Path); {
	case InSecretFolder(folder.Given) || InSecretFolder(folder.Path):
		problem = "is a place for keys or system data, and cannot be allowed"
	case err != nil:
		problem = "was missing when glovebox started"
	case !info.IsDir():
		problem = "is not a folder"
	}
	if problem == "" {
		p.Folders = append(p.Folders, folder)
	} else {
		p.Unusable = append(p.Unusable, fmt.Sprintf("%s %s", folder.Given, problem))
	}
}

// isSystemFolder reports whether a client that started the server in path cannot have meant it as a workplace.
func isSystemFolder(path string) bool {
	folders := strings.Fields("/usr /etc /bin /sbin /lib /lib64 /boot /run /var /System /Library /Applications /opt /private /dev /proc /sys")
	if runtime.GOOS == "windows" {
		folders = []string{`C:\Windows`, `C:\Program Files`, `C:\Program Files (x86)`, `C:\ProgramData`,
			os.Getenv("SystemRoot"), os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("ProgramData")}
	}
	return path == filepath.Dir(path) || slices.ContainsFunc(folders, func(folder string) bool { return Contains(folder, path) })
}
