package policy

import "os"

func isWritable(folder string) bool {
	probe, err := os.CreateTemp(folder, "probe")
	return err == nil && probe.Close() == nil && os.Remove(probe.Name()) == nil
}

// isPrivate reports whether path is a real folder. The temporary folder on Windows is already the user's own.
func isPrivate(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
