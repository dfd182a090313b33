package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// inputs turns arguments into a call's inputs, before confinement closes what they do not name.
type inputs struct {
	tool      *tools.Tool
	recursive bool
	call      *runner.Call
	// read are the real paths to grant; beside are the folders that results would go in.
	read, beside []string
}

func (in *inputs) addAll(args []string, flags runFlags, ignoresInput bool) error {
	in.call.Streams = map[string]runner.Stream{}
	switch isText := in.tool.Family == tools.Text; {
	case flags.hasText && len(args) > 0:
		return tools.Errorf(tools.InvalidOptions, "give --input or files, not both")
	case flags.hasText, isText && len(args) == 0 && ignoresInput:
		return in.addStream("-", runner.Stream{Name: "text.txt", Reader: strings.NewReader(flags.text)})
	case len(args) > 0:
	case isText:
		args = []string{"-"}
	case in.tool.Inputs.Together() && in.tool.Inputs.Min == 0:
		args = []string{"."}
	default:
		return tools.Errorf(tools.InvalidOptions, "%s needs an input", in.tool.Name).WithHint("Name a file, or - for standard input.")
	}
	for _, arg := range args {
		if err := in.add(arg); err != nil {
			return err
		}
	}
	if len(in.call.Inputs) == 0 {
		return tools.Errorf(tools.InvalidOptions, "there is no file that %s takes in %s", in.tool.Name, strings.Join(args, ", "))
	}
	return nil
}

func (in *inputs) add(arg string) error {
	stream := runner.Stream{Name: "stdin", Reader: os.Stdin}
	if in.tool.Inputs.Accept != nil {
		stream.Name += "." + in.tool.Inputs.Accept[0]
	}
	if arg == "-" {
		return in.addStream(arg, stream)
	}
	switch info, err := os.Stat(arg); {
	case err == nil && info.Mode()&fs.ModeNamedPipe != 0: // as a shell's <(command) is
		if stream.Reader, err = os.Open(arg); err != nil {
			return err
		}
		return in.addStream(arg, stream)
	case err != nil && strings.ContainsAny(arg, "*?["):
		return in.addGlob(arg)
	}
	return in.addPath(arg)
}

func (in *inputs) addStream(key string, stream runner.Stream) error {
	if _, taken := in.call.Streams[key]; taken {
		return tools.Errorf(tools.InvalidOptions, "%s can be read only once", key)
	}
	in.call.Inputs, in.call.Streams[key] = append(in.call.Inputs, key), stream
	in.beside = append(in.beside, in.call.Beside)
	return nil
}

func (in *inputs) addPath(path string) error {
	file, err := fsguard.New(&policy.Policy{Open: true}).Locate(path)
	if err != nil {
		in.call.Inputs = append(in.call.Inputs, path) // the runner reports it, and goes on with the others
		return nil                                    //nolint:nilerr // as above
	}
	in.read = append(in.read, file.Path)
	switch {
	case !file.Mode.IsDir() || in.tool.Inputs.Folders:
		in.addFile(file.Path)
		return nil
	case !in.recursive:
		return tools.Errorf(tools.InvalidOptions, "%s is a folder", path).WithHint("Pass -r to take the files in it.")
	}
	return filepath.WalkDir(file.Path, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case policy.IsHidden(entry.Name()) && entry.IsDir() && path != file.Path:
			return filepath.SkipDir
		case !policy.IsHidden(entry.Name()) && entry.Type().IsRegular() && in.tool.Inputs.Accepts(path) && (filepath.Ext(path) != "" || in.tool.Inputs.Accept == nil):
			in.addFile(path)
		}
		return nil
	})
}

func (in *inputs) addFile(path string) {
	in.call.Inputs, in.beside = append(in.call.Inputs, path), append(in.beside, filepath.Dir(path))
}

// addGlob expands a pattern, as not every shell does.
func (in *inputs) addGlob(pattern string) error {
	before := len(in.call.Inputs)
	for _, match := range glob(filepath.ToSlash(pattern)) {
		if info, err := os.Stat(match); err == nil && info.IsDir() && !in.recursive && !in.tool.Inputs.Folders {
			continue
		}
		if err := in.addPath(match); err != nil {
			return err
		}
	}
	if len(in.call.Inputs) == before {
		return tools.Errorf(tools.InvalidOptions, "no file matches %s", pattern)
	}
	return nil
}

// glob returns the sorted matches of a pattern. ** stands for any folders, and a wildcard never matches a leading dot.
func glob(pattern string) []string {
	matches := []string{""}
	parts := strings.SplitAfter(pattern, "/")
	for i := 0; i < len(parts); i++ {
		if parts[i] == "**" {
			parts = append(parts[:i], "**/", "*")
		}
		var next []string
		for _, folder := range matches {
			next = append(next, globPart(folder, parts[i])...)
		}
		matches = next
	}
	slices.Sort(matches)
	return slices.DeleteFunc(slices.Compact(matches), func(path string) bool { _, err := os.Lstat(path); return err != nil })
}

func globPart(folder, part string) (matches []string) {
	name, isFolder := strings.CutSuffix(part, "/")
	if !strings.ContainsAny(name, "*?[") {
		return []string{folder + part}
	}
	if name == "**" {
		matches = append(matches, folder)
	}
	entries, _ := os.ReadDir(folder + ".") // what cannot be listed has no matches
	for _, entry := range entries {
		switch matched, _ := filepath.Match(name, entry.Name()); {
		case !matched || policy.IsHidden(entry.Name()) && !policy.IsHidden(name):
		case name == "**" && entry.IsDir():
			matches = append(matches, globPart(folder+entry.Name()+"/", part)...)
		case name != "**" && isFolder:
			matches = append(matches, folder+entry.Name()+"/")
		case name != "**":
			matches = append(matches, folder+entry.Name())
		}
	}
	return matches
}

// destinations returns the folders that results can go in.
func (in *inputs) destinations() []string {
	if in.call.Output != "" {
		output, _ := filepath.Abs(in.call.Output) // the working folder has been read already
		return []string{output}
	}
	combines := slices.ContainsFunc(in.call.Steps, func(step tools.Step) bool { return step.Tool.Inputs.Together() })
	if combines && len(in.call.Inputs) > 1 {
		return []string{in.call.Beside}
	}
	return in.beside
}
