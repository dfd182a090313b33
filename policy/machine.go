package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A Zone is the user's time zone, which a worker cannot look up for itself.
type Zone struct {
	// Name is the IANA name, if known. Data is the zone's TZif file, if the name is not.
	Name string
	Data []byte
}

// findMachine fills in what the policy takes from the machine, as opposed to the user.
func (p *Policy) findMachine(wanted func(converter string) bool) (err error) {
	p.FontDirs = fontDirs()
	p.Zone = localZone()
	for _, name := range []string{"ffmpeg", "tesseract"} {
		if wanted(name) {
			p.Converters = append(p.Converters, findConverter(name))
		}
	}
	cache := Variable("CACHE_DIR")
	if base, err := os.UserCacheDir(); cache == "" && err == nil {
		cache = filepath.Join(base, "glovebox")
	}
	p.CacheDir, err = ownFolder(cache, "cache")
	return err
}

// ownFolder creates one of glovebox's own folders and returns its real path.
// Where it cannot be written, a private temporary folder stands in.
func ownFolder(path, purpose string) (string, error) {
	if path != "" {
		if path, err := filepath.Abs(path); err == nil && os.MkdirAll(path, 0o700) == nil && isWritable(path) {
			return resolveExisting(path), nil
		}
	}
	// A fixed name keeps compiled engines between runs, but anyone could have made it first.
	path = filepath.Join(os.TempDir(), fmt.Sprintf("glovebox-%s-%d", purpose, os.Getuid()))
	if err := os.Mkdir(path, 0o700); err == nil || isPrivate(path) {
		return resolveExisting(path), nil
	}
	path, err := os.MkdirTemp("", "glovebox-"+purpose+"-")
	if err != nil {
		return "", fmt.Errorf("no %s folder can be made (%w); set GLOVEBOX_CACHE_DIR and GLOVEBOX_CONFIG_DIR to writable folders", purpose, err)
	}
	return resolveExisting(path), nil
}

// fontDirs leaves out the user's own font folders, which lie among the home folder's hidden entries.
func fontDirs() []string {
	switch runtime.GOOS {
	case "darwin":
		return existing("/System/Library/Fonts", "/Library/Fonts")
	case "windows":
		return existing(filepath.Join(os.Getenv("SystemRoot"), "Fonts"))
	}
	return existing("/usr/share/fonts", "/usr/local/share/fonts", "/run/current-system/sw/share/X11/fonts")
}

func existing(paths ...string) []string {
	var found []string
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			found = append(found, path)
		}
	}
	return found
}

func localZone() Zone {
	_, _ = time.Now().Zone() // loads this process's own zone while its file can still be read
	name, set := os.LookupEnv("TZ")
	file := "/etc/localtime"
	if name = strings.TrimPrefix(name, ":"); filepath.IsAbs(name) {
		file = name
	} else if set {
		return Zone{Name: name}
	}
	if target, err := os.Readlink(file); err == nil {
		if _, name, found := strings.Cut(target, "zoneinfo/"); found {
			return Zone{Name: name}
		}
	}
	data, _ := os.ReadFile(file) // without it, workers use UTC
	return Zone{Data: data}
}
