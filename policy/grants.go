package policy

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// Rights are what may be done at and below a path.
type Rights uint8

// The rights.
const (
	// Read is reading files and listing folders.
	Read Rights = 1 << iota
	// Create is making files and folders, and writing files.
	Create
	// Replace is removing a file, as renaming another over it does.
	Replace
	// Own is removing and truncating, in glovebox's own folders.
	Own
	// Execute is running a file as a program.
	Execute
)

// A Grant gives rights on a file, or on a folder and all below it.
type Grant struct {
	Path   string
	Rights Rights
}

// FolderGrants returns the rights on the user's files.
func (p *Policy) FolderGrants() []Grant { return p.grants }

// Grants returns every right that the kernel should leave to the server.
// Workers inherit them, so they include what a worker loads before its seal.
func (p *Policy) Grants() []Grant {
	grants := append(slices.Clone(p.grants), Grant{p.CacheDir, Read | Create | Own}, Grant{os.DevNull, Read | Create})
	if p.SettingsDir != "" {
		grants = append(grants, Grant{p.SettingsDir, Read | Create | Own})
	}
	for _, folder := range p.FontDirs {
		grants = append(grants, Grant{folder, Read})
	}
	for _, program := range append([]Converter{self()}, p.Converters...) {
		grants = append(grants, ProgramGrants(program.Execute, program.Read)...)
	}
	return grants
}

// ProgramGrants returns the rights that start a program.
func ProgramGrants(execute, read []string) []Grant {
	var grants []Grant
	for _, path := range execute {
		grants = append(grants, Grant{path, Read | Execute})
	}
	for _, path := range read {
		grants = append(grants, Grant{path, Read})
	}
	return grants
}

// WithFolder returns a copy of p that also allows a real folder, for the canaries of a self-test.
func (p *Policy) WithFolder(path string) *Policy {
	wider := *p
	wider.Folders = append(slices.Clone(p.Folders), Folder{Given: path, Path: path})
	wider.grants = append(slices.Clone(p.grants), Grant{path, Read | Create})
	return &wider
}

// IsHome reports whether folder is the user's home folder, under any of its spellings.
func (p *Policy) IsHome(folder string) bool {
	return slices.ContainsFunc(p.homes, func(home string) bool { return len(home) == len(folder) && Contains(home, folder) })
}

func (p *Policy) grantFolders() {
	for _, home := range []string{p.Home, accountHome()} {
		if home != "" {
			p.homes = append(p.homes, home, resolveExisting(home))
		}
	}
	for _, folder := range p.Folders {
		rights := Read | Create
		if folder.ReadOnly {
			rights = Read
		}
		p.grantTree(folder.Path, rights)
	}
	if p.Out.Path != "" {
		p.grantTree(p.Out.Path, Create)
	}
}

// grantTree grants a folder. Landlock has no rule that denies, so a folder that
// is or contains a home folder is granted one visible entry at a time: what is
// left out, such as ~/.ssh, is then closed by the kernel. Other systems need no such division.
func (p *Policy) grantTree(folder string, rights Rights) {
	if runtime.GOOS != "linux" || !slices.ContainsFunc(p.homes, func(home string) bool { return Contains(folder, home) }) {
		p.grants = append(p.grants, Grant{folder, rights})
		return
	}
	entries, _ := os.ReadDir(folder) // what cannot be listed is not granted
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		switch {
		case IsHidden(name), InSecretFolder(path), path == "/dev", IsAppData(name) && p.IsHome(folder), p.Denies(path):
		case entry.IsDir():
			p.grantTree(path, rights)
		case entry.Type().IsRegular() && !IsSecretName(name) && rights&Read != 0:
			p.grants = append(p.grants, Grant{path, Read})
		}
	}
}
