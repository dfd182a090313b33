package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// notices returns docs/third-party.md, which names the embedded material, followed
// by the licence files of Go and of every module and package that the binary links.
func (t target) notices() []byte {
	const format = `{{if not .Module}}Go|{{.Root}}{{else}}{{if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}|{{.Module.Dir}}|required
{{.ImportPath}}|{{.Dir}}{{end}}{{end}}`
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
		folder := os.DirFS(fields[1])
		// A module that wraps a C library keeps that library's licence in lib.
		for _, name := range slices.Concat(must(fs.Glob(folder, "*")), must(fs.Glob(folder, "lib/*"))) {
			if isLicence.MatchString(path.Base(name)) && path.Ext(name) != ".go" && !must(fs.Stat(folder, name)).IsDir() {
				found, text = true, fmt.Appendf(text, "\n\n======== %s: %s\n\n%s", fields[0], name, must(fs.ReadFile(folder, name)))
			}
		}
		if !found && len(fields) == 3 {
			log.Fatalf("%s has no licence file", fields[0])
		}
	}
	return text
}
