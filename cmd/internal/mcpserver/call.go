package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// A call is one tools/call request on its way through the server.
type call struct {
	*mcp.CallToolRequest
	record auditRecord
}

func (s *Server) callTool(ctx context.Context, req *mcp.CallToolRequest) *mcp.CallToolResult {
	s.working.Add(1)
	defer s.working.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()

	c := &call{CallToolRequest: req, record: auditRecord{Tool: req.Params.Name}}
	result, err := s.dispatch(ctx, c)
	if errors.Is(err, errNeedsRoots) {
		return &mcp.CallToolResult{Content: []mcp.Content{}, InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}
	}
	return s.conclude(&c.record, result, err)
}

// conclude records a call's end, and turns its error into a result.
func (s *Server) conclude(record *auditRecord, result *mcp.CallToolResult, err error) *mcp.CallToolResult {
	if err != nil {
		failure := tools.AsError(err)
		record.fail(failure)
		result = errorResult(failure)
	}
	s.audit.write(record)
	return result
}

func (s *Server) dispatch(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
	args := tools.Options{}
	if raw := c.Params.Arguments; len(raw) > 0 && string(raw) != "null" && args.SetOption(raw) != nil {
		return nil, tools.Errorf(tools.InvalidOptions, "the arguments must be an object")
	}
	switch name := c.Params.Name; name {
	case "find-tool":
		return s.findTool(c, args)
	case "describe-tool":
		return s.describeTool(c, args)
	case "run-tool":
		return s.runTool(ctx, c, args)
	case "list_utilities", "describe_utility", "run_utility", "run_pipeline", "detect_format":
		return s.callTextTool(ctx, c, name, args)
	}
	entry, err := s.catalog.Lookup(c.Params.Name)
	if err != nil {
		return nil, err
	}
	return s.run(ctx, c, entry, tools.Options{}, args)
}

// fileArguments are those that any tool takes, beside its own options.
type fileArguments struct {
	Inputs     []string `help:"Absolute paths."`
	Output     string   `help:"A new file, or a folder ending in /. Default: beside the input."`
	Offset     int      `min:"0" help:"Where long text resumes."`
	MaxChars   int      `min:"1" max:"1000000" help:"Text to return; default 40000."`
	Background bool     `help:"Return a job id at once, for job-status."`
}

// arguments are all that is not a tool's own option.
type arguments struct {
	fileArguments
	InputEncoding string `options:"text|base64|hex|json"`
}

const defaultPage = 40_000

func (s *Server) runTool(ctx context.Context, c *call, args tools.Options) (*mcp.CallToolResult, error) {
	named, err := tools.Decode[struct {
		Tool    string `required:"true"`
		Options tools.Options
	}](take(args, "tool", "options"))
	if err != nil {
		return nil, err
	}
	if c.record.Tool = named.Tool; named.Tool != "run_pipeline" && named.Tool != "detect_format" && slices.Contains(textToolNames(), named.Tool) {
		maps.Copy(args, named.Options)
		return s.callTextTool(ctx, c, named.Tool, args)
	}
	entry, err := s.catalog.Lookup(named.Tool)
	if err != nil {
		return nil, err
	}
	// An option that was put beside options, and not in it, is still meant.
	shared := take(args, sharedNames()...)
	maps.Copy(args, named.Options)
	result, err := s.run(ctx, c, entry, shared, args)
	if err == nil && !result.IsError {
		s.grow(c.CallToolRequest, entry.Tool)
	}
	return result, err
}

func sharedNames() []string {
	return []string{"inputs", "input", "inputEncoding", "output", "offset", "maxChars", "background"}
}

// take moves the named values out of from.
func take(from tools.Options, names ...string) tools.Options {
	taken := tools.Options{}
	for _, name := range names {
		if value, given := from[name]; given && string(value) != "null" {
			taken[name] = value
		}
		delete(from, name)
	}
	return taken
}

// run calls an entry of the catalogue. options may still hold shared arguments, unless the tool has an option of that name.
func (s *Server) run(ctx context.Context, c *call, entry catalog.Entry, shared, options tools.Options) (*mcp.CallToolResult, error) {
	c.record.Tool = entry.Tool.Name
	if err := s.unavailable(entry.Tool); err != nil {
		return nil, err
	}
	own := entry.Tool.Options()
	maps.Copy(shared, take(options, slices.DeleteFunc(sharedNames(), func(name string) bool {
		isOwn := slices.ContainsFunc(own, func(o tools.Option) bool { return o.Name == name })
		return isOwn && (name != "background" || string(options[name]) != "true" && string(options[name]) != "false")
	})...))
	input := takeInput(shared)
	args, err := tools.Decode[arguments](shared)
	args.MaxChars = cmp.Or(args.MaxChars, defaultPage)
	switch isText := entry.Tool.Family == tools.Text; {
	case err != nil:
		return nil, err
	case entry.Tool.Name == catalog.JobStatus:
		return s.jobStatus(ctx, c, options)
	case input != nil && *input != "" && !isText:
		return nil, tools.Errorf(tools.InvalidOptions, "input is text for a utility, and %s takes files", entry.Tool.Name).WithHint("Give their absolute paths in inputs.")
	case input != nil && *input != "" && len(args.Inputs) > 0:
		return nil, tools.Errorf(tools.InvalidOptions, "give input (text) or inputs (files), not both")
	case args.InputEncoding != "" && args.InputEncoding != "text" && (len(args.Inputs) > 0 || args.Output != ""):
		return nil, tools.Errorf(tools.InvalidOptions, "inputEncoding applies only to input, and without output").WithHint("Decode it in a pipeline step instead.")
	case isText && len(args.Inputs) == 0 && args.Output == "":
		return s.runEntryOnText(ctx, entry, input, args, options)
	}
	job := runner.Call{Inputs: args.Inputs, Output: args.Output}
	if len(args.Inputs) == 0 && input != nil {
		job.Inputs, job.Streams = []string{"input"}, map[string]runner.Stream{"input": {Name: "text.txt", Reader: strings.NewReader(*input)}}
	}
	c.record.Inputs, c.record.Output = args.Inputs, args.Output
	if job.Steps, err = s.catalog.Steps(entry, options); err != nil {
		return nil, err
	}
	for _, step := range job.Steps {
		if !callable(s.policy.Only, step.Tool) {
			return nil, s.unavailable(step.Tool)
		}
	}
	if job.Guard, err = s.guardFor(ctx, c.CallToolRequest); err != nil {
		return nil, err
	}
	work := fileWork{server: s, tool: entry.Tool, job: job, args: args.fileArguments}
	if args.Background {
		return s.startInBackground(c, work)
	}
	work.job.Progress = notifier(ctx, c.CallToolRequest)
	return work.do(ctx, &c.record)
}

// takeInput takes the text input, for which the empty string is a value like any other.
func takeInput(args tools.Options) *string {
	if value := take(args, "input")["input"]; value != nil {
		return new(tools.Scalar(value))
	}
	return nil
}

// fileWork is a checked call of a file tool.
type fileWork struct {
	server *Server
	tool   *tools.Tool
	job    runner.Call
	args   fileArguments
}

func (w fileWork) do(ctx context.Context, record *auditRecord) (*mcp.CallToolResult, error) {
	s, last := w.server, w.job.Steps[len(w.job.Steps)-1].Tool
	var notes []string
	if w.job.SaveText = w.job.Output != "" && last.Returns == tools.ReturnsText && (last.Writes() || w.tool.Writes()); w.job.Output != "" && !w.job.SaveText && !last.Writes() {
		notes = append(notes, last.Name+" only reads, so nothing was written to output; file-pipeline can save its text.")
	}
	key := pageKey(w.job)
	outcomes := s.pages.get(key, w.args.Offset)
	if outcomes == nil {
		var err error
		if outcomes, err = s.runner.Run(ctx, w.job); err != nil {
			return nil, err
		}
	}
	record.add(outcomes)
	reply := newFileReply(outcomes, notes)
	result, err := reply.result(w.args.Offset, w.args.MaxChars)
	if err != nil || result.IsError {
		return result, err
	}
	if reply.NextOffset > 0 {
		s.pages.put(key, outcomes)
	}
	if w.args.Offset == 0 { // the later pages of a text are the same use
		s.remember(w.tool)
	}
	return result, nil
}

// notifier returns the function that sends a call's progress, or nil if the client asked for none.
func notifier(ctx context.Context, req *mcp.CallToolRequest) func(runner.Progress) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	sent := -1.0
	return func(p runner.Progress) {
		// The protocol wants each value above the one before. The TypeScript SDK takes one
		// that arrives together with the result, or after a cancellation, for an error.
		if p.Overall > sent && p.Overall < float64(p.Runs)-1e-9 && ctx.Err() == nil {
			sent = p.Overall
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: p.Overall, Total: float64(p.Runs), Message: p.Stage})
		}
	}
}

// compact and indented print JSON for a model to read, so without escapes for HTML.
func compact[T any](value T) string { return encode(value, "") }

func indented[T any](value T) string { return encode(value, "  ") }

func encode[T any](value T, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // the server's own types always marshal
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// jsonResult sends a body twice, since some clients show the model only one of the two forms.
func jsonResult[T any](body T) *mcp.CallToolResult {
	return &mcp.CallToolResult{StructuredContent: body, Content: []mcp.Content{&mcp.TextContent{Text: indented(body)}}}
}
