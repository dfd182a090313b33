// Package release says which build this is.
package release

import (
	"runtime/debug"
	"strings"
)

// version is that of the source tree. The linker's -X flag can override it.
var version = "0.1.0"

// Version returns the version that go install fetched, or else the source tree's.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" && !strings.HasPrefix(info.Main.Version, "v0.0.0-") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}
