//go:build !linux

package doctor

import (
	"runtime"
	"slices"
	"strings"
)

// programName suits a shell script as well as a batch file.
const programName = "program.bat"

// program does nothing, as either of the two.
func program() []byte {
	if runtime.GOOS == "windows" {
		return []byte("@rem\r\n")
	}
	return []byte("#!/bin/sh\n")
}

// kernelForbids reports whether this system's sandbox promises to stop an act, as SECURITY.md has it.
func kernelForbids(process string, a act) bool {
	if runtime.GOOS == "windows" {
		return process != server && slices.Contains([]string{neverAlters, leavesContent}, a.promise) || process == worker && a.promise == confinesAll
	}
	// On macOS a converter worker has the server's rights.
	return process != converter || a.name != "write into an existing file" && !strings.HasSuffix(a.name, "beside the input")
}

func systemActs() []act { return nil }
