//go:build unix

package install

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner keeps an install under sudo from locking the user out of their own file.
func copyOwner(file *os.File, original fs.FileInfo) error {
	if stat, known := original.Sys().(*syscall.Stat_t); known && os.Geteuid() == 0 {
		return file.Chown(int(stat.Uid), int(stat.Gid))
	}
	return nil
}
