package install

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// editTOML edits Codex's file line by line, to keep its comments, and then checks that nothing else has changed its meaning.
func editTOML(content []byte, command []string) ([]byte, entry, error) {
	var old struct {
		Servers struct{ Glovebox entry } `toml:"mcp_servers"`
	}
	_ = toml.Unmarshal(content, &old) // what has another shape is replaced all the same
	before, _, err := withoutEntry(content)
	if err != nil {
		return nil, entry{}, fmt.Errorf("it is not valid TOML (%w)", err)
	}
	newline := newlineOf(content)
	header := regexp.MustCompile(`^\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?` + entryName + `["']?\s*([.\]])`)
	replaced := regexp.MustCompile(`^\s*["']?(command|args)["']?\s*=`)
	var edited strings.Builder
	table, found := "", false // table is "]" in the entry, "." in a table below it, and otherwise ""
	for _, statement := range statements(string(content)) {
		trimmed := strings.TrimSpace(statement)
		isHeader := strings.HasPrefix(trimmed, "[")
		if match := header.FindStringSubmatch(statement); match != nil {
			table = match[1]
		} else if isHeader {
			table = ""
		}
		switch {
		case table == "" || trimmed == "" || trimmed[0] == '#':
			edited.WriteString(statement)
		case command == nil, table == "]" && replaced.MatchString(statement):
		case table == "]" && isHeader:
			edited.WriteString(strings.TrimRight(statement, "\r\n") + newline + keysOf(command, newline))
			found = true
		default:
			edited.WriteString(statement)
		}
	}
	if command != nil && !found {
		for edited.Len() > 0 && !strings.HasSuffix(edited.String(), newline+newline) {
			edited.WriteString(newline)
		}
		edited.WriteString("[mcp_servers." + entryName + "]" + newline + keysOf(command, newline))
	}
	after, hasEntry, err := withoutEntry([]byte(edited.String()))
	if err != nil || !reflect.DeepEqual(before, after) || hasEntry != (command != nil) {
		return nil, entry{}, errors.New("its servers are written in a form that cannot be edited safely")
	}
	return []byte(edited.String()), old.Servers.Glovebox, nil
}

// keysOf relies on a JSON string being a TOML string too.
func keysOf(command []string, newline string) string {
	var quoted []string
	for _, word := range command {
		quoted = append(quoted, string(hujson.String(word)))
	}
	return "command = " + quoted[0] + newline + "args = [" + strings.Join(quoted[1:], ", ") + "]" + newline
}

// statements splits valid TOML into lines, keeping together those of one value.
func statements(content string) (all []string) {
	pending := ""
	for line := range strings.Lines(content) {
		if pending += line; toml.Unmarshal([]byte(pending), new(map[string]any)) == nil {
			all, pending = append(all, pending), ""
		}
	}
	return append(all, pending)
}

// withoutEntry returns all that a file says, whatever its shape, except for glovebox's entry.
func withoutEntry(content []byte) (rest map[string]any, hadEntry bool, err error) {
	rest = map[string]any{}
	err = toml.Unmarshal(content, &rest)
	if servers, isTable := rest["mcp_servers"].(map[string]any); isTable {
		_, hadEntry = servers[entryName]
		if delete(servers, entryName); len(servers) == 0 {
			delete(rest, "mcp_servers")
		}
	}
	return rest, hadEntry, err
}
