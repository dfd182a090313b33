package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

const (
	// maxHandles is how many inputs a worker inherits. The smallest of any more are packed into one file.
	maxHandles = 512
	// maxInline is the size up to which a stream reaches its worker without touching the disk.
	maxInline = 16 << 20
)

// A source is one input of a run: a user's file, a stream, or a result of the step before.
type source struct {
	name string
	// label is what the user knows it by.
	label string
	// file is what is opened, unless held or data has the content.
	file fsguard.File
	held *io.SectionReader
	data []byte
	// origin is the user's file or folder that the results go beside. Its Path is "" for a stream.
	origin fsguard.File
	// ancestry is the call's own inputs that it is, or was made from. It is empty for a folder's entry.
	ancestry []*source
	// below is the size of all that is in a folder.
	below int64
	// err is why it cannot be used.
	err error
}

// ancestryOf returns the call's own inputs behind some sources, each once.
func ancestryOf(sources []*source) (inputs []*source) {
	seen := map[*source]bool{}
	for _, s := range sources {
		for _, input := range s.ancestry {
			if !seen[input] {
				inputs, seen[input] = append(inputs, input), true
			}
		}
	}
	return inputs
}

func (s *source) onDisk() bool { return s.file.Path != "" && !s.file.Mode.IsDir() }

// gather turns one of the call's inputs into sources. A folder gives itself and all that is in it.
func (b *batch) gather(given string, tool *tools.Tool) error {
	s := &source{label: given}
	s.ancestry = []*source{s}
	b.sources = append(b.sources, s)
	if stream, isStream := b.Streams[given]; isStream {
		return b.readStream(s, stream)
	}
	var err error
	if s.file, err = b.Guard.Locate(given); err != nil {
		return err
	}
	s.name, s.label, s.origin = filepath.Base(s.file.Path), s.file.Path, s.file
	if !s.file.Mode.IsDir() {
		return b.admit(s, tool)
	}
	if !tool.Inputs.Folders {
		return blame(s, tools.Errorf(tools.UnsupportedInput, "it is a folder, and %s takes files", tool.Name).WithHint("Name the files in it; find-files lists them."))
	}
	var leftOut fsguard.LeftOut
	first := len(b.sources)
	err = b.gatherFolder(s, tool, &leftOut)
	for _, entry := range b.sources[first:] {
		s.below += entry.file.Size
	}
	if leftOut.Refused > 0 {
		b.notes = append(b.notes, fmt.Sprintf("Left out of %s: %d hidden or key files and folders.", s.label, leftOut.Refused))
	}
	if leftOut.Special > 0 {
		b.notes = append(b.notes, fmt.Sprintf("Left out of %s: %d links, pipes or devices.", s.label, leftOut.Special))
	}
	return err
}

func (b *batch) gatherFolder(folder *source, tool *tools.Tool, leftOut *fsguard.LeftOut) error {
	files, err := b.Guard.List(folder.file, leftOut)
	if err != nil {
		return err
	}
	for _, file := range files {
		s := &source{name: path.Join(folder.name, filepath.Base(file.Path)), label: file.Path, file: file, origin: folder.origin}
		if b.sources = append(b.sources, s); len(b.sources) > tool.Inputs.Max {
			return tools.Errorf(tools.Limit, "%s holds more than %d files and folders", folder.origin.Path, tool.Inputs.Max).WithHint("Take its subfolders one at a time.")
		}
		if file.Mode.IsDir() {
			err = b.gatherFolder(s, tool, leftOut)
		} else {
			err = b.admit(s, tool)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// admit checks a source's name and size against a tool.
func (b *batch) admit(s *source, tool *tools.Tool) error {
	limit := b.runner.policy.Limits.MaxInput
	if tool.Family == tools.Media {
		limit = b.runner.policy.Limits.MaxMediaInput
	}
	switch {
	case !tool.Inputs.Accepts(s.name):
		return blame(s, tools.Errorf(tools.UnsupportedInput, "%s takes only %s files", tool.Name, strings.Join(tool.Inputs.Accept, ", ")).
			WithHint("Convert it first; find-tool names the tool for that."))
	case limit > 0 && s.onDisk() && s.file.Size > limit:
		return blame(s, tools.Errorf(tools.Limit, "it is %s, and the limit for an input is %s", tools.Size(s.file.Size), tools.Size(limit)).
			WithHint("Raise --max-input, or use the command line."))
	}
	return nil
}

func blame(s *source, err error) *tools.Error {
	blamed := tools.AsError(err)
	blamed.Input = cmp.Or(blamed.Input, s.label)
	return blamed
}

func (b *batch) readStream(s *source, stream Stream) (err error) {
	s.name, s.file = stream.Name, fsguard.File{Mode: 0o666, ModTime: time.Now()}
	if s.data, err = io.ReadAll(io.LimitReader(stream.Reader, maxInline)); err != nil || len(s.data) < maxInline {
		s.file.Size = int64(len(s.data))
		return err
	}
	spool, err := b.Guard.Spool()
	if err != nil {
		return err
	}
	b.hold(spool)
	s.file.Size, err = io.Copy(spool, io.MultiReader(bytes.NewReader(s.data), stream.Reader))
	s.data, s.held = nil, io.NewSectionReader(spool, 0, s.file.Size)
	return err
}

// opened is a run's inputs as a worker receives them.
type opened struct {
	inputs []wire.Input
	// files are the handles after the spool; own are those among them that the run must close.
	files, own []*os.File
	modes      []fs.FileMode
	size       int64
}

func (o *opened) close() {
	for _, file := range o.own {
		file.Close()
	}
}

// open opens sources. The caller closes the result, even with an error.
func (b *batch) open(sources []*source, tool *tools.Tool) (*opened, error) {
	o := &opened{}
	packBelow := int64(-1)
	if len(sources) > maxHandles {
		sizes := make([]int64, len(sources))
		for i, s := range sources {
			sizes[i] = s.file.Size
		}
		slices.Sort(sizes)
		packBelow = sizes[len(sizes)-maxHandles]
	}
	var pack *os.File
	var packed int64
	for _, s := range sources {
		content := s.held
		var handle *os.File
		if s.onDisk() {
			var err error
			if handle, s.file, err = b.Guard.Open(s.file); err != nil {
				return o, err
			}
			o.own = append(o.own, handle)
			if err := b.admit(s, tool); err != nil {
				return o, err
			}
			content = io.NewSectionReader(handle, 0, s.file.Size)
		}
		if handle != nil && s.file.Size <= packBelow {
			if pack == nil {
				var err error
				if pack, err = b.Guard.Spool(); err != nil {
					return o, err
				}
				o.own = slices.Insert(o.own, 0, pack)
			}
			if err := fsguard.Copy(pack, content); err != nil {
				return o, blame(s, err)
			}
			handle.Close()
			o.own = o.own[:len(o.own)-1]
			content, packed = io.NewSectionReader(pack, packed, s.file.Size), packed+s.file.Size
		}
		o.add(s, content)
	}
	return o, nil
}

func (o *opened) add(s *source, content *io.SectionReader) {
	mode := s.file.Mode
	in := wire.Input{
		Name: s.name, Path: s.file.Path, Size: s.file.Size, Data: s.data, ModTime: s.file.ModTime,
		Folder: mode.IsDir(), Executable: mode&0o100 != 0, OnlyIfZip: s.file.OnlyIfZip,
	}
	if content != nil {
		outer, offset, _ := content.Outer()
		file := outer.(*os.File)
		if !slices.Contains(o.files, file) {
			o.files = append(o.files, file)
		}
		in.Handle, in.Offset = 1+slices.Index(o.files, file), offset
	}
	o.inputs, o.modes, o.size = append(o.inputs, in), append(o.modes, mode), o.size+in.Size
}
