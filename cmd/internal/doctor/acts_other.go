//go:build !linux

package doctor

const (
	// A batch file's name suits a shell script too, and neither kind has anything to do.
	programName = "program.bat"
	programText = "#!/bin/sh\n"
)

func systemActs() []act { return nil }
