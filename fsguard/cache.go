package fsguard

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools"
)

const (
	scratchPrefix = "scratch-"
	spoolPrefix   = "spool-"
)

// Spool returns a new nameless file in the cache folder. It vanishes with its last handle.
func (g *Guard) Spool() (*os.File, error) {
	cache := &folder{path: g.policy.CacheDir}
	if err := cache.open(); err != nil {
		return nil, g.explainCache(err)
	}
	defer cache.close()
	spool, err := cache.nameless(0o600, os.O_RDWR)
	if errors.Is(err, errors.ErrUnsupported) {
		spool, err = createUnlinked(filepath.Join(cache.path, spoolPrefix+randomName()))
	}
	return spool, g.explainCache(err)
}

// A Scratch is a converter's private folder. It is locked while in use, so that another server's sweep passes it by.
type Scratch struct {
	Path string
	lock *os.File
}

// Scratch makes a scratch folder in the cache folder.
func (g *Guard) Scratch() (*Scratch, error) {
	for {
		path := filepath.Join(g.policy.CacheDir, scratchPrefix+randomName())
		if err := os.Mkdir(path, 0o700); err != nil {
			return nil, g.explainCache(err)
		}
		lock, err := holdFolder(path, true)
		if _, statErr := os.Lstat(path); statErr == nil {
			return &Scratch{path, lock}, g.explainCache(err)
		}
		lock.Close() // a sweep came between the making and the locking
	}
}

// Remove deletes the folder and all in it.
func (s *Scratch) Remove() error {
	s.lock.Close()
	return os.RemoveAll(s.Path)
}

// Sweep removes the scratch folders and spools that a killed server left behind.
func (g *Guard) Sweep() {
	entries, _ := os.ReadDir(g.policy.CacheDir) // the next start tries again
	for _, entry := range entries {
		path := filepath.Join(g.policy.CacheDir, entry.Name())
		if strings.HasPrefix(entry.Name(), spoolPrefix) {
			_ = os.Remove(path)
		} else if strings.HasPrefix(entry.Name(), scratchPrefix) {
			if lock, err := holdFolder(path, false); err == nil {
				_ = os.RemoveAll(path)
				lock.Close()
				_ = os.Remove(path) // Windows keeps a folder while it is held
			}
		}
	}
}

func (g *Guard) explainCache(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrNotExist):
		return tools.Errorf(tools.Failed, "the cache folder %s has changed since start", g.policy.CacheDir).WithHint("Restart glovebox.")
	}
	return tools.AsError(err)
}

// Lock keeps other servers out of one of glovebox's own folders until the result is closed.
func Lock(folder string) (io.Closer, error) { return holdFolder(folder, true) }
