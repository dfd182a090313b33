//go:build !linux

package doctor

import (
	"runtime"
	"slices"
	"strings"
)

const (
	// A batch file's name suits a shell script too, and neither kind has anything to do.
	programName = "program.bat"
	programText = "#!/bin/sh\n"
)

// kernelForbids reports whether this system's sandbox promises to stop an act, as SECURITY.md has it.
func kernelForbids(process string, a act) bool {
	if runtime.GOOS == "windows" {
		return process != server && slices.Contains([]string{neverAlters, leavesContent}, a.promise) || process == worker && a.promise == confinesAll
	}
	// On macOS a converter worker has the server's rights.
	return process != converter || a.name != "write into an existing file" && !strings.HasSuffix(a.name, "beside the input")
}

func systemActs() []act { return nil }
