package mcpserver

import (
	"encoding/json"
	"maps"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
)

type hit struct {
	Tool        string        `json:"tool"`
	Name        string        `json:"name"`
	Summary     string        `json:"summary"`
	Listed      bool          `json:"listed"`
	Unavailable string        `json:"unavailable,omitempty"`
	Preset      tools.Options `json:"preset"`
	Call        string        `json:"call"`
	Example     tools.Options `json:"example"`
	// Options gives each option's choices or type, and its default, in a few words.
	Options map[string]string `json:"options,omitempty"`
}

func (s *Server) findTool(c *call, given tools.Options) (*mcp.CallToolResult, error) {
	args, err := tools.Decode[findArguments](given)
	if err != nil {
		return nil, err
	}
	var body struct {
		Results []hit  `json:"results"`
		Note    string `json:"note,omitempty"`
		Hint    string `json:"hint,omitempty"`
	}
	body.Results = []hit{}
	all := s.catalog.Search(args.Query)
	for _, found := range all {
		if len(body.Results) < args.Limit && callable(s.policy.Only, found.Tool) {
			body.Results = append(body.Results, s.hitOf(found))
		}
	}
	switch {
	case len(all) == 0:
		body.Note = "No tool matches. Try other words, in English, such as the kind of file and what should happen to it."
	case !callable(s.policy.Only, all[0].Tool):
		body.Note = "The best match is switched off by --only, which only the user can change. Any hits here may not do the job."
	}
	result := &mcp.CallToolResult{StructuredContent: &body}
	if len(body.Results) > 0 {
		result.Content = append(result.Content, &mcp.TextContent{Text: indented(body.Results)})
	}
	if body.Note != "" {
		result.Content = append(result.Content, &mcp.TextContent{Text: body.Note})
	}
	if client := c.ClientInfo(); client != nil && !s.hinted.Swap(true) && regexp.MustCompile(`(?i)\b(claude-code|codex|gemini-cli|opencode)\b`).MatchString(client.Name) {
		body.Hint = "With a shell, the same tools run as a CLI, also sandboxed, with globs and pipes: glovebox TOOL FILE... --json. See glovebox help TOOL."
		result.Content = append(result.Content, &mcp.TextContent{Text: body.Hint})
	}
	return result, nil
}

func (s *Server) hitOf(found catalog.Hit) hit {
	tool := found.Tool
	h := hit{Tool: tool.Name, Name: found.Name, Summary: tool.Summary, Listed: s.isListed(tool), Preset: found.Preset, Options: map[string]string{}}
	if err := s.unavailable(tool); err != nil {
		h.Unavailable = tools.AsError(err).Detail()
	} else if found.Utility != nil {
		h.Unavailable = found.Utility.Unavailable
	}
	options := maps.Clone(found.Preset)
	for _, option := range tool.Options() {
		if option.Name != "fileEncoding" {
			h.Options[option.Name] = option.Brief()
		}
		// A preset may stand in for what is otherwise needed, as a size does for a width.
		if option.Required && options[option.Name] == nil || option.Needed && len(found.Preset) == 0 {
			options[option.Name] = placeholder(found.Entry, option)
		}
	}
	paths := []string{"<absolute path>"}
	if tool.Inputs.Min > 1 {
		paths = []string{"<absolute path 1>", "<absolute path 2>"}
	}
	h.Call, h.Example = s.howToCall(tool, paths, options)
	return h
}

// placeholder stands for an option's value. One that is not required comes with its help, which names any
// alternatives. A list or an object comes with a declared example's value, for the shape.
func placeholder(entry catalog.Entry, option tools.Option) json.RawMessage {
	text := option.Name
	if !option.Required {
		text += ": " + option.Schema.Description
	}
	if option.Schema.Type == "array" || option.Schema.Type == "object" {
		for _, e := range examplesFor(entry) {
			var given tools.Options
			if json.Unmarshal(e.Options, &given) == nil && given[option.Name] != nil {
				text = option.Name + ", such as " + compact(given[option.Name])
				break
			}
		}
	}
	return json.RawMessage(compact("<" + text + ">"))
}

// howToCall returns the tool to call and its arguments: the tool itself if it is listed, and otherwise run-tool.
func (s *Server) howToCall(tool *tools.Tool, paths []string, options tools.Options) (string, tools.Options) {
	args := tools.Options{}
	if tool.Family == tools.Text {
		args["input"] = json.RawMessage(`"<text>"`)
	} else if !tool.Inputs.None && (tool.Inputs.Min > 0 || !tool.Inputs.Together()) {
		args["inputs"] = json.RawMessage(compact(paths))
	}
	if s.isListed(tool) {
		maps.Copy(args, options)
		return tool.Name, args
	}
	args["tool"], args["options"] = tools.Quote(tool.Name), json.RawMessage(compact(options))
	return "run-tool", args
}
