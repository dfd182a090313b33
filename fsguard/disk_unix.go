//go:build unix

package fsguard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// mayAccess asks about owners and modes alone, so it tells them from the sandbox as the cause of a refusal.
func mayAccess(path string, write bool) bool {
	mode := uint32(unix.R_OK)
	if write {
		mode = unix.W_OK | unix.X_OK
	}
	return unix.Access(path, mode) == nil
}

// freeSpace returns the bytes free on the disk of a folder, which need not exist.
func freeSpace(folder string) (free int64, known bool) {
	var disk unix.Statfs_t
	err := unix.Statfs(folder, &disk)
	if errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
		return freeSpace(filepath.Dir(folder))
	}
	return int64(disk.Bavail * uint64(disk.Bsize)), err == nil && disk.Blocks > 0
}

func createUnlinked(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = os.Remove(path) // if this fails, the next sweep removes it
	}
	return file, err
}

// holdFolder locks a folder until the returned handle is closed or this process dies.
func holdFolder(path string, wait bool) (*os.File, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Flock(int(handle.Fd()), how)
	}
	// Some network file systems cannot lock a folder. The holder goes on; a sweep does not.
	if err != nil && !wait {
		handle.Close()
		return nil, err
	}
	return handle, nil
}

// longName is for Windows, where a file has a second, short name.
func longName(path string) string { return path }
