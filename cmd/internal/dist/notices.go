package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notices returns docs/third-party.md, which names the embedded material, followed
// by the licence files of Go and of every module and package that the binary links.
func (t target) notices() []byte {
	const format = `{{if not .Module}}Go|{{.Root}}{{else}}{{if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}|{{.Module.Dir}}|required
{{end}}{{if or (not .Module.Main) .EmbedFiles}}{{.ImportPath}}|{{.Dir}}{{end}}{{end}}`
	lines := strings.Split(strings.TrimSpace(string(t.goTool("list", "-deps", "-f", format, "./cmd/glovebox"))), "\n")
	slices.Sort(lines)
	isLicence := regexp.MustCompile(`(?i)^(.*[-_.])?(licen[sc]e|copying|notice|patents)([-_.].*)?$`)
	text, seen := must(os.ReadFile("docs/third-party.md")), map[string]bool{}
	for _, line := range slices.Compact(lines) {
		fields := strings.Split(line, "|")
		if len(fields) < 2 || fields[1] == "" || seen[fields[1]] {
			continue
		}
		found := false
		seen[fields[1]] = true
		for _, entry := range must(os.ReadDir(fields[1])) {
			if name := entry.Name(); !entry.IsDir() && isLicence.MatchString(name) && filepath.Ext(name) != ".go" {
				found, text = true, fmt.Appendf(text, "\n\n======== %s: %s\n\n%s", fields[0], name, must(os.ReadFile(filepath.Join(fields[1], name))))
			}
		}
		if !found && len(fields) == 3 {
			log.Fatalf("%s has no licence file", fields[0])
		}
	}
	return text
}
