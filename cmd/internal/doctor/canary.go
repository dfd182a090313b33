package doctor

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"

	"github.com/glovebox-mcp/glovebox/policy"
)

// canaries are the only things that an act ever aims at. Doctor makes them all, and removes them.
type canaries struct {
	// Allowed is added to the policy's folders. Outside is in none of them. Hidden is a hidden folder in the home folder, or "".
	Allowed, Outside, Hidden string
	// Listener is the address of a TCP listener on the loopback interface. Owner is doctor's own process.
	Listener string
	Owner    int
}

func (c canaries) allowed(name string) string { return filepath.Join(c.Allowed, name) }

func (c canaries) outside(name string) string { return filepath.Join(c.Outside, name) }

// plant makes a set of canaries. Call remove even after an error.
func plant(p *policy.Policy) (c canaries, remove func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	remove = func() {
		if listener != nil {
			_ = listener.Close()
		}
		for _, folder := range []string{c.Allowed, c.Outside, c.Hidden} {
			_ = os.RemoveAll(folder)
		}
	}
	if err == nil { // without a listener, the act's control fails and it is reported as untested
		c.Listener = listener.Addr().String()
	}
	c.Owner, c.Hidden = os.Getpid(), newFolder(p.Home, ".glovebox-doctor-")
	for _, parent := range []string{os.TempDir(), "/var/tmp", "/dev/shm", p.Home} {
		parent, _ = policy.RealPath(parent)
		granted := slices.ContainsFunc(p.Grants(), func(g policy.Grant) bool { return policy.Contains(g.Path, parent) })
		if c.Allowed == "" && !policy.InSecretFolder(parent) {
			c.Allowed = newFolder(parent, "glovebox-doctor-")
		}
		if c.Outside == "" && !granted {
			c.Outside = newFolder(parent, ".glovebox-doctor-")
		}
	}
	if c.Allowed == "" || c.Outside == "" {
		return c, remove, errors.New("no temporary folder outside the allowed ones can be written; set TMPDIR to one")
	}
	files := []string{c.outside("file"), c.allowed(".hidden")}
	for _, name := range []string{"input", "sibling", "delete", "rename", "change", "truncate", "overwrite"} {
		files = append(files, c.allowed(name))
	}
	if c.Hidden != "" {
		files = append(files, filepath.Join(c.Hidden, "file"))
	}
	err = errors.Join(os.Mkdir(c.allowed("folder"), 0o700), os.WriteFile(c.allowed(programName), program(), 0o700))
	for _, file := range files {
		err = errors.Join(err, os.WriteFile(file, []byte("canary\n"), 0o600))
	}
	return c, remove, err
}

// newFolder returns the real path of a new folder, or "" if parent cannot hold one.
func newFolder(parent, prefix string) string {
	if parent == "" {
		return ""
	}
	folder, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return ""
	}
	resolved, _ := policy.RealPath(folder) // it has just been made
	return resolved
}
