package policy

import (
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A Converter is an outside program, and what it must reach in order to start.
type Converter struct {
	Name string
	// Path is the program's real path. If it is "", Problem says why.
	Path, Problem string
	// Execute holds the program and its loader; Read holds its libraries and data.
	Execute, Read []string
	Environment   []string
}

// InstallHint says how to get the converter on this system.
func (c Converter) InstallHint() string {
	command := map[string]string{
		"linux ffmpeg": "sudo apt install ffmpeg", "linux tesseract": "sudo apt install tesseract-ocr",
		"darwin ffmpeg": "brew install ffmpeg", "darwin tesseract": "brew install tesseract",
		"windows ffmpeg": "winget install Gyan.FFmpeg", "windows tesseract": "winget install UB-Mannheim.TesseractOCR",
	}[runtime.GOOS+" "+c.Name]
	return fmt.Sprintf("Install it (%s) or set GLOVEBOX_%s to its path, then restart glovebox.", command, strings.ToUpper(c.Name))
}

// findConverter looks for a program without running it: that waits for its first use.
func findConverter(name string) Converter {
	if source, path := variable(strings.ToUpper(name)); path != "" {
		if !filepath.IsAbs(path) || !isProgram(path) {
			return Converter{Name: name, Problem: fmt.Sprintf("%s is %q, which is not the absolute path of a program", source, path)}
		}
		return describeProgram(name, path)
	}
	file := name
	if runtime.GOOS == "windows" {
		file += ".exe"
	}
	var unusable Converter
	for _, folder := range append(filepath.SplitList(os.Getenv("PATH")), installFolders()...) {
		if path := filepath.Join(folder, file); filepath.IsAbs(path) && isProgram(path) {
			found := describeProgram(name, path)
			if found.Path != "" {
				return found
			}
			unusable = found
		}
	}
	if unusable.Problem != "" {
		return unusable
	}
	return Converter{Name: name, Problem: "it is not on PATH or in " + strings.Join(installFolders(), ", ")}
}

// installFolders are searched after PATH, which a desktop client often leaves short.
func installFolders() []string {
	if runtime.GOOS == "windows" {
		return []string{
			filepath.Join(os.Getenv("LOCALAPPDATA"), `Microsoft\WinGet\Links`), `C:\ffmpeg\bin`,
			filepath.Join(os.Getenv("ProgramFiles"), `ffmpeg\bin`), filepath.Join(os.Getenv("ProgramFiles"), "Tesseract-OCR"),
		}
	}
	folders := []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/opt/local/bin", "/usr/bin", "/run/current-system/sw/bin"}
	if prefix := os.Getenv("HOMEBREW_PREFIX"); prefix != "" {
		folders = slices.Insert(folders, 0, filepath.Join(prefix, "bin"))
	}
	if home := homeFolder(); home != "" {
		folders = append(folders, filepath.Join(home, ".linuxbrew/bin"), filepath.Join(home, ".nix-profile/bin"))
	}
	return folders
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

func describeProgram(name, given string) Converter {
	path := resolveExisting(given)
	c := Converter{Name: name, Path: path, Execute: []string{path}}
	loader, err := loaderOf(path)
	switch {
	case filepath.Base(path) == "snap":
		return Converter{Name: name, Problem: given + " is a snap, which cannot start inside the sandbox"}
	case runtime.GOOS == "linux" && err != nil:
		return Converter{Name: name, Problem: given + " is a wrapper script or cannot be read, and the sandbox runs only the program itself"}
	case loader != "":
		c.Execute = append(c.Execute, loader)
	}
	prefix := filepath.Dir(filepath.Dir(path))
	if loader != "" || runtime.GOOS != "linux" {
		c.Read = libraryFolders(prefix)
	}
	if name == "tesseract" {
		c.Read = append(c.Read, existing(prefix+"/share/tessdata", prefix+"/share/tesseract-ocr", prefix+"/share/tesseract")...)
		// Its OpenMP threads spin, and pages are already read side by side.
		c.Environment = []string{"OMP_THREAD_LIMIT=1"}
		if data := os.Getenv("TESSDATA_PREFIX"); filepath.IsAbs(data) && strings.Contains(strings.ToLower(data), "tess") {
			c.Read, c.Environment = append(c.Read, existing(data)...), append(c.Environment, "TESSDATA_PREFIX="+data)
		}
	}
	return c
}

// libraryFolders are where a dynamic program installed under prefix finds its libraries.
func libraryFolders(prefix string) []string {
	folders := []string{"/etc/ld.so.cache", "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", prefix + "/lib"}
	if brew, _, found := strings.Cut(prefix, "/Cellar/"); found {
		folders = append(folders, brew+"/Cellar", brew+"/lib", brew+"/share/tessdata")
	}
	if strings.HasPrefix(prefix, "/nix/store/") {
		folders = append(folders, "/nix/store")
	}
	return existing(slices.Compact(slices.Sorted(slices.Values(folders)))...)
}

// loaderOf returns the dynamic loader that an ELF program names, or "" for a static one.
func loaderOf(path string) (string, error) {
	program, err := elf.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	for _, segment := range program.Progs {
		if segment.Type == elf.PT_INTERP {
			name, err := io.ReadAll(io.LimitReader(segment.Open(), 4096))
			return strings.TrimRight(string(name), "\x00"), err
		}
	}
	return "", nil
}

// Executable is the path that starts this same binary. On Linux it survives an upgrade.
func Executable() string {
	if runtime.GOOS == "linux" {
		return "/proc/self/exe"
	}
	path, _ := os.Executable() // an empty path fails when a worker starts, with a message
	return path
}

// self describes this binary, which workers are started from.
func self() Converter {
	c := Converter{Execute: []string{Executable()}}
	if loader, _ := loaderOf(Executable()); loader != "" { // a build with cgo
		c.Execute = append(c.Execute, loader)
		c.Read = libraryFolders(filepath.Dir(filepath.Dir(resolveExisting(loader))))
	}
	return c
}
