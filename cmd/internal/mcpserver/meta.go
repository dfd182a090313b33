package mcpserver

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
)

type findArguments struct {
	Query string `required:"true" help:"The job, in plain words."`
	Limit int    `default:"5" min:"1" max:"20"`
}

type describeArguments struct {
	Tool string `required:"true"`
}

// runArguments only describes run-tool, whose arguments are taken apart by hand.
type runArguments struct {
	describeArguments
	fileArguments
	Input         string        `help:"Text for a utility, in place of inputs."`
	InputEncoding string        `options:"text|base64|hex|json"`
	Options       tools.Options `help:"The tool's options."`
}

// metaDefinitions are sent with every conversation, so every word in them counts.
func metaDefinitions() []*mcp.Tool {
	return []*mcp.Tool{{
		Name:        "find-tool",
		Description: "Search the local tools for PDFs, images, archives, documents, spreadsheets, audio, video, OCR, finding files, and text (encode, hash, convert, format). Each hit shows how to call it.",
		InputSchema: tools.SchemaOf(tools.OptionsOf[findArguments]()),
		Annotations: annotations("", false),
	}, {
		Name:        "describe-tool",
		Description: "Get a tool's options and examples.",
		InputSchema: tools.SchemaOf(tools.OptionsOf[describeArguments]()),
		Annotations: annotations("", false),
	}, {
		Name:        "run-tool",
		Description: "Run any tool or utility by name. pipeline chains utilities, file-pipeline chains file tools, find-files lists folders.",
		InputSchema: tools.SchemaOf(tools.OptionsOf[runArguments]()),
		Annotations: annotations("", true),
	}}
}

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
		Hint    string `json:"hint,omitempty"`
	}
	body.Results = []hit{}
	for _, found := range s.catalog.Search(args.Query) {
		if len(body.Results) < args.Limit && callable(s.policy.Only, found.Tool) {
			body.Results = append(body.Results, s.hitOf(found))
		}
	}
	listing := indented(body.Results)
	if len(body.Results) == 0 {
		listing = "No tool matches. Try other words, such as the kind of file and what should happen to it."
	}
	result := &mcp.CallToolResult{StructuredContent: &body, Content: []mcp.Content{&mcp.TextContent{Text: listing}}}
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
		if option.Required && options[option.Name] == nil {
			options[option.Name] = tools.Quote("<" + option.Name + ">")
		}
	}
	paths := []string{"<absolute path>"}
	if tool.Inputs.Min > 1 {
		paths = []string{"<absolute path 1>", "<absolute path 2>"}
	}
	h.Call, h.Example = s.howToCall(tool, paths, options)
	return h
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

type description struct {
	Slug    string       `json:"slug"`
	Title   string       `json:"title"`
	Summary string       `json:"summary"`
	Family  tools.Family `json:"family"`
	Inputs  struct {
		Accept  []string `json:"accept"`
		Min     int      `json:"min"`
		Max     int      `json:"max"`
		Mode    string   `json:"mode"`
		Folders bool     `json:"folders,omitempty"`
	} `json:"inputs"`
	Returns     tools.Returns `json:"returns"`
	Requires    []string      `json:"requires"`
	Unavailable string        `json:"unavailable,omitempty"`
	Preset      tools.Options `json:"preset"`
	Options     tools.Schema  `json:"options"`
	Examples    []example     `json:"examples"`
}

type example struct {
	Title         string          `json:"title,omitempty"`
	Inputs        []string        `json:"inputs,omitempty"`
	Input         *string         `json:"input,omitempty"`
	InputEncoding string          `json:"inputEncoding,omitempty"`
	Options       json.RawMessage `json:"options,omitempty"`
	Params        json.RawMessage `json:"params,omitempty"`
	Prompt        string          `json:"prompt,omitempty"`
	Output        *string         `json:"output,omitempty"`
	OutputMatches string          `json:"outputMatches,omitempty"`
}

func (s *Server) describeTool(c *call, given tools.Options) (*mcp.CallToolResult, error) {
	args, err := tools.Decode[describeArguments](given)
	if err != nil {
		return nil, err
	}
	entry, err := s.catalog.Lookup(args.Tool)
	if err != nil {
		return nil, err
	}
	tool := entry.Tool
	d := description{
		Slug: tool.Name, Title: tool.Title, Summary: tool.Summary, Family: tool.Family, Returns: tool.Returns, Requires: tool.Converters(),
		Preset: entry.Preset, Options: tools.SchemaOf(tool.Options()), Examples: []example{},
	}
	in := &d.Inputs
	in.Accept, in.Min, in.Max, in.Mode, in.Folders = slices.Clone(tool.Inputs.Accept), 1, 1, "each", tool.Inputs.Folders
	if tool.Inputs.Together() || tool.Inputs.None {
		in.Min, in.Max, in.Mode = tool.Inputs.Min, tool.Inputs.Max, "all"
	}
	if in.Accept == nil {
		in.Accept = []string{"*"}
	}
	for _, e := range tool.Examples {
		shown := example{Options: json.RawMessage(e.Options), Prompt: e.Prompt}
		for _, name := range e.Inputs {
			shown.Inputs = append(shown.Inputs, fmt.Sprintf("/path/to/%s", name))
		}
		d.Examples = append(d.Examples, shown)
	}
	if u := entry.Utility; u != nil {
		d.Unavailable = u.Unavailable
		for _, e := range examplesOf(u) {
			e.Options, e.Params = e.Params, nil
			d.Examples = append(d.Examples, e)
		}
	}
	if err := s.unavailable(tool); err != nil {
		d.Unavailable = tools.AsError(err).Detail()
	}
	s.grow(c.CallToolRequest, tool)
	return jsonResult(d), nil
}
