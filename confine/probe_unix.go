//go:build linux || darwin

package confine

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/glovebox-mcp/glovebox/policy"
)

var errNotEnforced = errors.New("the kernel accepted the rules but does not enforce them")

// probeRules tries what no policy grants, in a folder of glovebox's own.
func probeRules(cache string) error {
	link := filepath.Join(cache, "probe-"+strconv.Itoa(os.Getpid()))
	if err := os.Symlink("probe", link); err != nil {
		return nil //nolint:nilerr // refusal is the success
	}
	return errors.Join(errNotEnforced, os.Remove(link))
}

// probeSeal tries to open this binary, which the server's rules allow and no seal does.
func probeSeal() error {
	self, err := os.Open(policy.Executable())
	if err != nil {
		return nil //nolint:nilerr // refusal is the success
	}
	return errors.Join(errNotEnforced, self.Close())
}
