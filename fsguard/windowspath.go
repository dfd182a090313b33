package fsguard

import (
	"regexp"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools"
)

// checkWindowsPath refuses the spellings by which Windows reaches something other than the
// file that the name rules see. path is clean and absolute. A path on another machine is left
// to the folders: unless the user allowed that share, it is refused before any access.
func checkWindowsPath(path string) error {
	refuse := func(what string) error {
		return tools.Errorf(tools.Denied, "it %s", what).WithHint(`Give a plain path, such as C:\Users\Ann\report.pdf.`)
	}
	if regexp.MustCompile(`^\\(\\[.?]|\?\?)\\`).MatchString(path) {
		return refuse("is a device path")
	}
	device := regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?$`)
	for i, name := range strings.Split(path, `\`) {
		switch {
		case i > 0 && strings.Contains(name, ":"):
			return refuse("names an alternate data stream")
		case device.MatchString(name):
			return refuse("names a device")
		case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
			return refuse("has a name that ends in a dot or a space")
		case strings.ContainsAny(name, `<>"|?*`):
			return refuse("has a wildcard or another character that no name can have")
		}
	}
	return nil
}
