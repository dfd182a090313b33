package bench_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

// inputs makes each input on first use, the same every time, and keeps it for later runs.
type inputs struct {
	b     *testing.B
	dir   string
	scale int
}

func (in inputs) cached(name string, generate func(path string)) string {
	path, partial := filepath.Join(in.dir, name), filepath.Join(in.dir, "partial-"+name)
	if _, err := os.Stat(path); err != nil {
		h.Check(in.b, os.RemoveAll(partial))
		generate(partial)
		h.Check(in.b, os.Rename(partial, path))
	}
	return path
}

func (in inputs) run(line string, args ...string) {
	words := strings.Fields(line)
	h.Program(in.b, words[0], append(words[1:], args...)...)
}

func (in inputs) stream(path string, write func(*bufio.Writer)) {
	file, err := os.Create(path)
	h.Check(in.b, err)
	buffered := bufio.NewWriter(file)
	write(buffered)
	h.Check(in.b, buffered.Flush())
	h.Check(in.b, file.Close())
}

// prose returns a source of lines of made-up words, whose frequencies fall off as a language's do.
func prose(seed int) func() string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	vocabulary := make([]string, 5000)
	for i := range vocabulary {
		for range 2 + random.IntN(3+min(i/8, 6)) {
			vocabulary[i] += string("eeetttaaooiinnsshrrdlcumwfgypbvk"[random.IntN(32)])
		}
	}
	rank := rand.NewZipf(random, 1.1, 2, uint64(len(vocabulary)-1))
	return func() (line string) {
		for len(line) < 85 {
			line += vocabulary[rank.Uint64()] + " "
		}
		return line
	}
}

// book is a PDF of text, with an embedded font, a heading and a small drawing on each page.
func (in inputs) book(pages, seed int) string {
	return in.cached(fmt.Sprintf("book-%d-%d.pdf", pages, seed), func(path string) {
		line := prose(seed)
		in.stream(path+".ps", func(w *bufio.Writer) {
			for page := range pages {
				fmt.Fprintf(w, "/Palatino-Bold 16 selectfont 72 740 moveto (Section %d) show 0.2 0.4 0.8 setrgbcolor 72 728 460 3 rectfill 0 setgray /Palatino-Roman 10 selectfont\n", page+1)
				for row := range 48 {
					fmt.Fprintf(w, "72 %d moveto (%s) show\n", 705-row*13-row/12*8, line())
				}
				fmt.Fprintln(w, "showpage")
			}
		})
		in.run("gs -q -dBATCH -dNOPAUSE -sDEVICE=pdfwrite -sPAPERSIZE=letter -o", path, path+".ps")
	})
}

// scan is a PDF of colour JPEG pages at 300 dpi, on grainy, off-white paper.
func (in inputs) scan(pages int) string {
	return in.cached(fmt.Sprintf("scan-%d.pdf", pages), func(path string) {
		work := h.Folder(in.b)
		in.run("pdftoppm -r 300 -jpeg", in.book(pages, 7), work+"/page")
		in.run("ffmpeg -v error -pattern_type glob -i", work+"/page-*.jpg", "-vf", "lutyuv=y=val*0.9+12:u=val-4,noise=c0s=5:c0f=t", "-q:v", "4", work+"/scan-%04d.jpg")
		if exit := h.CLI(in.b, work, "jpg-to-pdf", "scan-*.jpg", "--page-size", "Letter", "--margin", "none", "-o", path); exit.Status != 0 {
			in.b.Fatal(exit.Stderr)
		}
	})
}

// photo is a JPEG of 12 megapixels, or as near to ten times that as the limit of 100 allows.
func (in inputs) photo() string {
	size := "4000x3000"
	if in.scale > 1 {
		size = "11520x8640"
	}
	return in.cached("photo.jpg", func(path string) {
		in.run("ffmpeg -v error -f lavfi -i mandelbrot=s=4000x3000:start_scale=0.05:maxiter=600,scale="+size+",noise=alls=9 -frames:v 1 -pix_fmt yuvj420p -q:v 3", path)
	})
}

func (in inputs) noise(name string, size int64) string {
	return in.cached(name, func(path string) {
		in.stream(path, func(w *bufio.Writer) { _, _ = io.CopyN(w, rand.NewChaCha8([32]byte{}), size) })
	})
}

// mixed is a folder of 500 MB: 40% text, 30% programs and 30% photos.
func (in inputs) mixed() string {
	return in.cached("mixed", func(path string) {
		h.Check(in.b, os.Mkdir(path, 0o755))
		for i := range 100 * in.scale {
			line := prose(i)
			in.stream(fmt.Sprintf("%s/notes-%d.txt", path, i), func(w *bufio.Writer) {
				for written := 0; written < 2e6; {
					n, _ := fmt.Fprintln(w, line())
					written += n
				}
			})
		}
		for name, source := range map[string]string{"program-%d.bin": h.Binary(in.b), "photo-%d.jpg": in.photo()} {
			for i, total := 0, int64(0); total < 150e6*int64(in.scale); i, total = i+1, total+sizeOf(source) {
				in.run("cp", source, filepath.Join(path, fmt.Sprintf(name, i)))
			}
		}
	})
}

func (in inputs) video() string {
	return in.cached("video.avi", func(path string) {
		in.run(fmt.Sprintf("ffmpeg -v error -f lavfi -i testsrc2=s=1280x720:r=30,noise=alls=6:allf=t -f lavfi -i sine -t %d -c:v mpeg4 -q:v 4 -c:a mp3", 30*in.scale), path)
	})
}

// sizeOf returns the size of a file, or of all that is in a folder.
func sizeOf(path string) (size int64) {
	_ = filepath.Walk(path, func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size
}
