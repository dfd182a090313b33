package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// SettingsFile is the name of the settings in the settings folder.
const SettingsFile = "settings.json"

// Settings are the user's stored preferences. Nothing in them can widen access.
type Settings struct {
	Tools        string `json:"tools,omitempty"`
	Memory       *bool  `json:"memory,omitempty"`
	Experimental *bool  `json:"experimental,omitempty"`
}

// Remembers reports whether both the settings and the environment let tool use be counted.
func (s Settings) Remembers() (bool, error) {
	remember := true
	err := pick("memory", "").boolean(&remember)
	return remember && (s.Memory == nil || *s.Memory), err
}

// SettingsDir returns the settings folder, which need not exist, or "" if the user has no home.
func SettingsDir() string {
	if dir := Variable("CONFIG_DIR"); dir != "" {
		return (&Policy{Home: homeFolder()}).Expand(dir)
	}
	base, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "glovebox")
}

// InheritedSettingsDir returns where roundertools kept its settings, or "" if a variable names the settings folder.
func InheritedSettingsDir() string {
	if dir := SettingsDir(); dir != "" && Variable("CONFIG_DIR") == "" {
		return filepath.Join(filepath.Dir(dir), "roundertools")
	}
	return ""
}

// ReadStored reads a file of the settings folder, without any byte order mark. Until
// glovebox has written its own, the file that roundertools left is read instead.
// A file that is in neither place gives no content and no error.
func ReadStored(name string) (content []byte, path string, err error) {
	dir := SettingsDir()
	if dir == "" {
		return nil, "", nil
	}
	folders := []string{dir}
	if inherited := InheritedSettingsDir(); inherited != "" {
		folders = append(folders, inherited)
	}
	for _, folder := range folders {
		path = filepath.Join(folder, name)
		if content, err = os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
			return []byte(strings.TrimPrefix(string(content), "\uFEFF")), path, err
		}
	}
	return nil, "", nil
}

// LoadSettings reads the settings. With an error it still returns those that could be read.
func LoadSettings() (Settings, error) {
	var settings Settings
	content, path, err := ReadStored(SettingsFile)
	if err == nil && len(content) > 0 {
		var fields map[string]json.RawMessage
		err = json.Unmarshal(content, &fields)
		err = errors.Join(err, field(fields, "tools", &settings.Tools),
			field(fields, "memory", &settings.Memory), field(fields, "experimental", &settings.Experimental))
	}
	if err != nil {
		err = fmt.Errorf("%s is broken (%w), so defaults stand in; mend it, or run glovebox config reset", path, err)
	}
	return settings, err
}

// field stores one setting, leaving target alone if the value has the wrong type.
func field[T string | *bool](fields map[string]json.RawMessage, name string, target *T) error {
	var value T
	if fields[name] == nil {
		return nil
	}
	if json.Unmarshal(fields[name], &value) != nil {
		return fmt.Errorf("%s has the wrong type", name)
	}
	*target = value
	return nil
}
