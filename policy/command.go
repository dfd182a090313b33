package policy

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// A Command is what one run of the command line names.
type Command struct {
	// Read are the files and folders to read. Write are the folders for results, which need not exist.
	Read, Write []string
	// Converters are the programs that the tool may run.
	Converters         []string
	Overwrite          bool
	MaxMemory, Sandbox string
}

// ForCommand builds the command line's policy: the paths in c and nothing else,
// with no name rules and no limit but memory.
func ForCommand(c Command) (*Policy, error) {
	defaults := defaultLimits()
	p := &Policy{Open: true, Overwrite: c.Overwrite, Home: homeFolder(), Limits: Limits{
		TextMemory: defaults.FileMemory, FileMemory: defaults.FileMemory, ConverterMemory: defaults.ConverterMemory,
	}}
	err := errors.Join(
		pick("sandbox", c.Sandbox).sandbox(&p.BestEffort),
		pick("max-memory", c.MaxMemory).memory(&p.Limits),
		p.findMachine(func(name string) bool { return slices.Contains(c.Converters, name) }),
	)
	if err != nil {
		return nil, err
	}
	for _, path := range c.Read {
		p.grants = append(p.grants, Grant{resolveExisting(path), Read})
	}
	rights := Create
	if c.Overwrite {
		rights |= Replace
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(c.Write))) {
		p.grants = append(p.grants, Grant{nearestFolder(resolveExisting(folder)), rights})
	}
	return p, nil
}

// nearestFolder is path or its closest ancestor that exists, since a folder is made only when results are published.
func nearestFolder(path string) string {
	for {
		if info, err := os.Stat(path); err == nil && info.IsDir() || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}
