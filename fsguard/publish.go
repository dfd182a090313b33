package fsguard

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/glovebox-mcp/glovebox/tools"
)

const (
	// stagedAtOnce bounds the handles that publishing holds open.
	stagedAtOnce = 512
	// syncsAtOnce lets the file system commit many small files together.
	syncsAtOnce = 32
)

// An Item is one result to publish.
type Item struct {
	// Name is a base name, or a relative path with slashes. It comes from a worker, so it is checked here.
	Name    string
	Content *io.SectionReader
	// Companion marks a file that accompanies the main result, so it keeps its name when the caller names a file.
	Companion bool
}

// A Published is what became of an [Item].
type Published struct {
	// Path is "" if the name rules refused the item; Refusal then says why.
	Path, Refusal string
}

type pending struct {
	Item
	*Published
	folder *folder
	name   string
	exact  bool
	staged *os.File
}

// Publish writes items into a place, below subfolder unless the caller chose the
// place. Each file appears whole or not at all, under a name that was free.
// sources are the modes of the inputs. With an error, it still returns what was published.
func (o *Outbox) Publish(place Place, subfolder string, items []Item, sources []fs.FileMode) ([]Published, error) {
	results := make([]Published, len(items))
	queue, err := o.plan(place, subfolder, items, results)
	if err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o666)
	for _, source := range sources {
		mode &= source
	}
	for batch := range slices.Chunk(queue, stagedAtOnce) {
		if err := o.publishBatch(batch, mode|0o600); err != nil {
			return results, o.explainWrite(place.folder, err)
		}
	}
	return results, nil
}

// plan checks every name and the free space, before anything is made.
func (o *Outbox) plan(place Place, subfolder string, items []Item, results []Published) ([]pending, error) {
	if place.named {
		subfolder = ""
	}
	var queue []pending
	var total int64
	main := 0
	folders := map[string]*folder{}
	for i, item := range items {
		names, err := splitName(subfolder, item.Name)
		if err != nil {
			return nil, err
		}
		exact := o.file != "" && !item.Companion
		if exact {
			names, main = []string{o.file}, main+1
		}
		path := filepath.Join(place.folder, filepath.Join(names...))
		if err := o.guard.checkNames(path); err != nil {
			results[i].Refusal = tools.AsError(err).Message
			continue
		}
		parent := filepath.Dir(path)
		if folders[parent] == nil {
			folders[parent] = &folder{path: parent}
		}
		queue = append(queue, pending{Item: item, Published: &results[i], folder: folders[parent], name: filepath.Base(path), exact: exact})
		total += item.Content.Size()
	}
	if main > 1 {
		return nil, tools.Errorf(tools.InvalidOptions, "output names one file, but there are %d results", main).WithHint("Name a folder, ending in a slash.")
	}
	if free, known := freeSpace(place.folder); known && total > free {
		return nil, tools.Errorf(tools.Failed, "the disk is full: the results need %s and %s has %s", tools.Size(total), place.folder, tools.Size(free)).
			WithHint("Free some space, or choose another output folder.")
	}
	return queue, nil
}

// publishBatch stages every file before it names any, so that a failed copy leaves nothing.
func (o *Outbox) publishBatch(batch []pending, mode fs.FileMode) error {
	defer func() {
		for _, p := range batch {
			p.staged.Close()
			p.folder.close()
		}
	}()
	for _, p := range batch {
		if err := p.folder.open(); err != nil {
			return err
		}
	}
	var group errgroup.Group
	group.SetLimit(syncsAtOnce)
	for i := range batch {
		group.Go(func() (err error) {
			p := &batch[i]
			if p.staged, err = p.folder.nameless(mode, os.O_WRONLY); err == nil {
				return fill(p.staged, p.Content)
			} else if errors.Is(err, errors.ErrUnsupported) {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, p := range batch {
		if err := o.name(p, mode); err != nil {
			return err
		}
	}
	return nil
}

func fill(file *os.File, content *io.SectionReader) error {
	if err := Copy(file, content); err != nil {
		return err
	}
	return file.Sync()
}

// name gives a result the first name that is free on disk and unused in this call.
func (o *Outbox) name(p pending, mode fs.FileMode) error {
	for {
		name := o.reserve(p.folder.path, p.name)
		path := filepath.Join(p.folder.path, name)
		err := p.create(name, mode)
		if errors.Is(err, fs.ErrExist) && o.guard.policy.Overwrite && isRegular(path) && !o.isInput(path) {
			temporary := "." + randomName() + ".glovebox"
			if err = p.create(temporary, mode); err == nil {
				err = p.folder.replace(temporary, name)
			}
		}
		switch {
		case err == nil:
			p.Path = path
			return nil
		case !errors.Is(err, fs.ErrExist):
			return err
		case p.exact:
			return blame(path, o.errExists())
		}
	}
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// create links the staged file or, where the file system has no nameless files, writes the content in place.
func (p pending) create(name string, mode fs.FileMode) error {
	if p.staged != nil {
		if err := p.folder.link(p.staged, name); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	file, err := p.folder.createNew(name, mode)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(file, p.Content), file.Close()); err != nil {
		return tools.AsError(err).WithHint("Delete the partial file %s, then try again.", filepath.Join(p.folder.path, name))
	}
	return nil
}

// reserve returns name, then "name (2)" and so on, ignoring case as some disks do.
func (o *Outbox) reserve(folder, name string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := func(name string) string { return strings.ToLower(filepath.Join(folder, name)) }
	candidate := name
	for o.taken[key(candidate)] > 0 {
		o.taken[key(name)]++
		candidate = withSuffix(name, fmt.Sprintf(" (%d)", o.taken[key(name)]))
	}
	o.taken[key(candidate)] = 1
	return candidate
}

func (o *Outbox) explainWrite(folder string, err error) error {
	if errors.Is(err, fs.ErrPermission) && !mayAccess(folder, true) {
		return tools.Errorf(tools.Denied, "the folder %s is read-only", folder).WithHint("Choose another output folder.")
	}
	return tools.AsError(o.guard.explain(folder, err))
}
