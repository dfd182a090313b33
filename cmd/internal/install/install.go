// Package install adds glovebox to an MCP client's configuration, or removes it.
// It changes that one entry, and leaves every other byte of the file as it was.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// entryName is what the server is called in a client's configuration.
const entryName = "glovebox"

// Clients returns the names of the clients that are known.
func Clients() []string {
	return []string{"claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini"}
}

// An editor returns a file's content with the entry set to a command line or, for none, removed.
type editor func(content []byte, command []string) ([]byte, error)

func locate(client string) (path string, edit editor, err error) {
	home, homeErr := os.UserHomeDir()
	config, configErr := os.UserConfigDir()
	err, edit = cmp.Or(homeErr, configErr), jsonEditor{key: "mcpServers"}.edit
	switch client {
	case "claude-desktop":
		folder := filepath.Join(config, "Claude")
		if local := os.Getenv("LOCALAPPDATA"); local != "" { // the Microsoft Store's build reads a copy of its own
			stored, _ := fs.Glob(os.DirFS(local), "Packages/Claude_*/LocalCache/Roaming/Claude") // the pattern is valid
			if len(stored) > 0 {
				folder = filepath.Join(local, stored[0])
			}
		}
		return filepath.Join(folder, "claude_desktop_config.json"), edit, err
	case "cursor":
		return filepath.Join(home, ".cursor", "mcp.json"), edit, err
	case "vscode":
		return filepath.Join(config, "Code", "User", "mcp.json"), jsonEditor{key: "servers", typed: true}.edit, err
	case "codex":
		return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"), editTOML, err
	}
	return filepath.Join(home, ".gemini", "settings.json"), edit, err
}

// Apply sets a client's entry to a command line or, for none, removes it. It returns what to tell the user.
func Apply(client string, command []string) (string, error) {
	if client == "claude-code" {
		return askClaude(command)
	}
	path, edit, err := locate(client)
	if err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil { // people keep such files in a repository, behind a link
		path = target
	}
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	content := bytes.TrimPrefix(before, []byte("\uFEFF"))
	after, err := edit(content, command)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s was left as it is: %w; mend it, or add the entry that --print shows", path, err)
	case bytes.Equal(after, content):
		return "Nothing to change in " + path + ".", nil
	}
	backup, err := replace(path, before, slices.Concat(before[:len(before)-len(content)], after))
	if backup != "" {
		backup = " The file as it was is " + backup + "."
	}
	return "Changed " + path + "." + backup + " Restart the client.", err
}

// Print returns what Apply would add, and where. It changes nothing.
func Print(client string, command []string) (where, entry string, err error) {
	if client == "claude-code" {
		return "a terminal", ShellLine(append([]string{"claude"}, claudeArguments(command)...)) + "\n", nil
	}
	path, edit, err := locate(client)
	if err != nil {
		return "", "", err
	}
	content, err := edit(nil, command)
	return path, string(content), err
}

// replace writes a backup and then renames the new content into place. Both keep the file's mode, since it may hold tokens.
func replace(path string, before, after []byte) (backup string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if backup, err = writeBeside(path, "."+time.Now().Format("20060102")+"-*.bak", before, mode); err != nil {
			return "", err
		}
	}
	temporary, err := writeBeside(path, ".*.tmp", after, mode)
	if err != nil {
		return "", err
	}
	return backup, os.Rename(temporary, path)
}

func writeBeside(path, suffix string, content []byte, mode fs.FileMode) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+suffix)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		_ = os.Remove(file.Name()) // the write's error is the one to report
	}
	return file.Name(), err
}

func claudeArguments(command []string) []string {
	if command == nil {
		return []string{"mcp", "remove", "--scope", "user", entryName}
	}
	return append([]string{"mcp", "add", "--scope", "user", entryName, "--"}, command...)
}

// askClaude leaves Claude Code's file to Claude Code, which rewrites it while it runs.
func askClaude(command []string) (string, error) {
	claude := func(command []string) (string, error) {
		said, err := exec.Command("claude", claudeArguments(command)...).CombinedOutput()
		return strings.TrimSpace(string(said)), err
	}
	said, err := claude(command)
	if err != nil && command != nil && strings.Contains(said, "already exists") {
		if said, err = claude(nil); err == nil {
			said, err = claude(command)
		}
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("claude is not on PATH; where it is, run: claude %s", ShellLine(claudeArguments(command)))
	case err != nil:
		return "", fmt.Errorf("claude failed: %s", cmp.Or(said, err.Error()))
	}
	return said, nil
}

// ShellLine spells words for a POSIX shell.
func ShellLine(words []string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,:/=@%+"
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// newlineOf returns the line ending that a file uses.
func newlineOf(content []byte) string {
	if bytes.Contains(content, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
