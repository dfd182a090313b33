//go:build unix

package policy

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func isWritable(folder string) bool { return unix.Access(folder, unix.W_OK|unix.X_OK) == nil }

// isPrivate reports whether path is a real folder that only this user can enter.
func isPrivate(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && info.Mode().Perm() == 0o700 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
