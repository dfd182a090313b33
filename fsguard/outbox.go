package fsguard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
)

// An Outbox is where the results of one call go.
type Outbox struct {
	guard  *Guard
	inputs []File
	// folder and file are what the caller named, if anything.
	folder, file string

	mu sync.Mutex
	// taken holds the paths used in this call, in lower case, each with the next number to try.
	taken map[string]int
}

// Outbox checks a caller's output, which may be "", before any work is done.
// It names a folder if it ends in a separator or is one, and otherwise a new file.
func (g *Guard) Outbox(output string, inputs []File) (*Outbox, error) {
	o := &Outbox{guard: g, inputs: inputs, taken: map[string]int{}}
	if output == "" {
		return o, nil
	}
	return o, blame(output, o.aim(output))
}

func (o *Outbox) aim(output string) error {
	path, err := o.guard.absolute(output)
	if err != nil {
		return err
	}
	if path, err = o.guard.resolve(path, true); err != nil {
		return err
	}
	info, statErr := os.Lstat(path)
	exists, namesFolder := statErr == nil, strings.HasSuffix(output, "/") || strings.HasSuffix(output, `\`)
	if o.folder = path; !namesFolder && (!exists || !info.IsDir()) {
		o.folder, o.file = filepath.Dir(path), filepath.Base(path)
	}
	if err := o.checkWritable(o.folder); err != nil {
		return err
	}
	switch {
	case o.file != "" && len(o.file) > maxName:
		return tools.Errorf(tools.Limit, "the name is longer than %d bytes", maxName)
	case o.file != "" && !o.guard.policy.Open && policy.MayBeKey(o.file):
		return tools.KeyRefusal()
	case o.file != "" && o.isInput(path):
		return tools.Errorf(tools.Exists, "it is one of the inputs, which are never replaced").WithHint("Choose another name.")
	case o.file != "" && exists && (!o.guard.policy.Overwrite || !info.Mode().IsRegular()):
		return o.errExists()
	}
	return nil
}

func (o *Outbox) errExists() error {
	refusal := tools.Errorf(tools.Exists, "a file of that name is already there")
	if o.guard.policy.Open {
		return refusal.WithHint("Choose another name, or pass --overwrite.")
	}
	return refusal.WithHint("Nothing is ever replaced: choose another name, or name a folder.")
}

// FileName returns the name of the file that the caller asked for, or "".
func (o *Outbox) FileName() string { return o.file }

func (o *Outbox) isInput(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && slices.ContainsFunc(o.inputs, func(input File) bool {
		other, err := os.Lstat(input.Path)
		return err == nil && os.SameFile(info, other)
	})
}

// A Place is the checked folder for the results of one run.
type Place struct {
	// Note tells the user why the results are not beside their input.
	Note string

	folder string
	// named is set if the caller chose the folder.
	named bool
}

// Folder returns the place's real path.
func (p Place) Folder() string { return p.folder }

// Place returns the folder for results made from input: the caller's, or else the input's own.
func (o *Outbox) Place(input File) (Place, error) {
	if o.folder != "" {
		return Place{folder: o.folder, named: true}, nil
	}
	p, own := o.guard.policy, o.folderOf(input)
	err := o.checkWritable(own)
	if err == nil {
		return Place{folder: own}, nil
	}
	others := []string{p.Out.Path}
	if p.IsHome(own) {
		others = append(others, filepath.Join(own, "Downloads"), filepath.Join(own, "Documents"), filepath.Join(own, "Desktop"))
	}
	for _, folder := range others {
		if info, statErr := os.Lstat(folder); statErr == nil && info.IsDir() && o.checkWritable(folder) == nil {
			return Place{folder: folder, Note: fmt.Sprintf("Nothing can be written in %s, so the result is in %s.", own, folder)}, nil
		}
	}
	return Place{}, blame(input.Path, err)
}

// folderOf is the folder beside an input. An allowed folder has nothing allowed beside it, so it is its own.
func (o *Outbox) folderOf(input File) string {
	parent := filepath.Dir(input.Path)
	if _, inside := o.guard.folderOf(parent); input.Mode.IsDir() && !o.guard.policy.Open && (!inside || !o.guard.inRoots(parent)) {
		return input.Path
	}
	return parent
}

// checkWritable reports why results may not go in a real folder, which need not exist.
func (o *Outbox) checkWritable(folder string) error {
	g, p := o.guard, o.guard.policy
	const useOut = "Start glovebox with --out and a folder for results."
	allowed, _ := g.folderOf(folder)
	beside := func(input File) bool { return input.Path != "" && policy.Contains(o.folderOf(input), folder) }
	granted := func(grant policy.Grant) bool {
		return grant.Rights&policy.Create != 0 && policy.Contains(grant.Path, folder)
	}
	switch inOut := policy.Contains(p.Out.Path, folder); {
	case p.Open:
	case !inOut && !slices.ContainsFunc(o.inputs, beside):
		return tools.Errorf(tools.Denied, "results go only in an input's folder, below it, or in --out").
			WithHint("Leave output out, choose such a folder, or start glovebox with --out %s.", folder)
	case allowed.ReadOnly && (!inOut || len(allowed.Path) > len(p.Out.Path)):
		return tools.Errorf(tools.Denied, "%s is allowed only for reading", allowed.Given).WithHint(useOut)
	case !slices.ContainsFunc(p.FolderGrants(), granted):
		return tools.Errorf(tools.Denied, "in the home folder, only the folders that were there at start can be written").
			WithHint("Give one of them as output, or restart glovebox with --out and a folder for results.")
	}
	existing := folder
	info, err := os.Lstat(existing)
	for err != nil && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
		info, err = os.Lstat(existing)
	}
	switch {
	case err == nil && !info.IsDir():
		return tools.Errorf(tools.Exists, "%s is a file, where a folder is needed", existing).WithHint("Choose another output.")
	case !mayAccess(existing, true):
		return tools.Errorf(tools.Denied, "the folder %s is read-only", existing).WithHint("Choose another output folder.")
	}
	return g.checkNames(folder)
}
