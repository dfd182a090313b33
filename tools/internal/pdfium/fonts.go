package pdfium

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/glovebox-mcp/glovebox/tools/internal/systemfonts"
)

// fontFolder is where this build of PDFium looks for fonts, on every system.
const fontFolder = "usr/share/fonts"

// fontFS is all the file system that an instance has: the machine's fonts in one folder, named by number.
type fontFS struct{}

func (fontFS) Open(name string) (fs.File, error) {
	if name == "." || strings.HasPrefix(fontFolder+"/", name+"/") {
		return &fontFile{name: name}, nil
	}
	fonts := systemfonts.All()
	i, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, fontFolder+"/"), ".ttf"))
	if err != nil || i < 0 || i >= len(fonts) {
		return nil, fs.ErrNotExist
	}
	return &fontFile{name: name, SectionReader: io.NewSectionReader(fonts[i], 0, fonts[i].Size())}, nil
}

// A fontFile is an open font or, if it has no reader, a folder. It is its own [fs.FileInfo].
type fontFile struct {
	*io.SectionReader
	name   string
	listed int
}

func (f *fontFile) Read(p []byte) (int, error) {
	if f.IsDir() {
		return 0, fs.ErrInvalid
	}
	return f.SectionReader.Read(p)
}

func (f *fontFile) ReadDir(n int) (list []fs.DirEntry, err error) {
	for ; f.name == fontFolder && f.listed < len(systemfonts.All()) && (n <= 0 || len(list) < n); f.listed++ {
		name := fmt.Sprintf("%d.ttf", f.listed)
		list = append(list, fs.FileInfoToDirEntry(&fontFile{name: name, SectionReader: systemfonts.All()[f.listed].SectionReader}))
	}
	if n > 0 && len(list) == 0 {
		return nil, io.EOF
	}
	return list, nil
}

func (f *fontFile) Size() int64 {
	if f.IsDir() {
		return 0
	}
	return f.SectionReader.Size()
}

func (f *fontFile) Mode() fs.FileMode {
	if f.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

func (f *fontFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *fontFile) Close() error               { return nil }
func (f *fontFile) Name() string               { return path.Base(f.name) }
func (f *fontFile) IsDir() bool                { return f.SectionReader == nil }
func (f *fontFile) ModTime() time.Time         { return time.Time{} }
func (f *fontFile) Sys() any                   { return nil }
