package install

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
)

func claudeArguments(command []string) []string {
	if command == nil {
		return []string{"mcp", "remove", "--scope", "user", entryName}
	}
	return append([]string{"mcp", "add", "--scope", "user", entryName, "--"}, command...)
}

// claude runs Claude Code, and returns all that it printed.
func claude(args ...string) (string, error) {
	output, err := exec.Command("claude", args...).CombinedOutput()
	said := strings.TrimSpace(string(output))
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("claude is not on PATH; where it is, run: claude %s", ShellLine(args))
	case err != nil:
		return said, fmt.Errorf("claude failed: %s", cmp.Or(said, err.Error()))
	}
	return said, nil
}

// askClaude leaves Claude Code's file to Claude Code, which rewrites it while it runs.
func askClaude(command []string) (string, error) {
	said, err := claude(claudeArguments(command)...)
	switch {
	case err != nil && command == nil && regexp.MustCompile(`(?i)\bno .*MCP server`).MatchString(said):
		return "Nothing to change in Claude Code.", nil
	case err != nil && command != nil && strings.Contains(said, "already exists"):
		return replaceInClaude(command)
	}
	return said, err
}

// replaceInClaude shows the entry that it removes, since Claude Code can neither change one nor keep a backup of it.
func replaceInClaude(command []string) (string, error) {
	old, _ := claude("mcp", "get", entryName) // its complaint is shown in the entry's place
	if _, err := claude(claudeArguments(nil)...); err != nil {
		return "", err
	}
	said, err := claude(claudeArguments(command)...)
	if err != nil {
		return "", fmt.Errorf("%w\nThe earlier entry is already removed; install again. It was:\n%s", err, old)
	}
	return said + "\nThe earlier entry no longer applies:\n" + old, nil
}
