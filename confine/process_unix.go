//go:build linux || darwin

package confine

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// closeListedOnExec marks each handle that a folder lists, beyond the standard three.
func closeListedOnExec(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			unix.CloseOnExec(fd)
		}
	}
	return err
}

// forbidCoreDumps keeps a crash from writing users' documents to disk.
func forbidCoreDumps() error { return unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) }

func lower(resource int, to int64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	value := min(limit.Max, uint64(to))
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: value, Max: value})
}
