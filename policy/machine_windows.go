package policy

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

func isWritable(folder string) bool {
	probe, err := os.CreateTemp(folder, "probe")
	return err == nil && probe.Close() == nil && os.Remove(probe.Name()) == nil
}

// isPrivate reports whether path is a real folder. The temporary folder on Windows is already the user's own.
func isPrivate(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// RealPath returns the path of an existing file, free of links, junctions and short names.
func RealPath(path string) (string, error) {
	handle, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer handle.Close()
	return FinalPath(handle)
}

// FinalPath returns the real path of an open file.
func FinalPath(handle *os.File) (string, error) {
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(windows.Handle(handle.Fd()), &buffer[0], uint32(len(buffer)), 0); err != nil {
		return "", err
	}
	return strings.TrimPrefix(strings.Replace(windows.UTF16ToString(buffer), `\\?\UNC\`, `\\`, 1), `\\?\`), nil
}
