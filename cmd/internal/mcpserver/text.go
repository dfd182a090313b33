package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// maxTextOutput is the page of the five text tools, in UTF-16 code units.
const maxTextOutput = 1_000_000

type textArguments struct {
	InputEncoding string `options:"text|base64|hex|json" help:"How input is written. base64 and hex give bytes."`
	Offset        int    `min:"0" help:"Where a long output resumes."`
	MaxChars      int    `min:"1" max:"1000000" help:"How much output to return."`
}

type utilityArguments struct {
	ID     string        `name:"id" required:"true" help:"The utility's id."`
	Params tools.Options `help:"Its parameters; describe_utility lists them."`
	textArguments
}

type pipelineArguments struct {
	Share     string `help:"A share link, in place of steps. Its own input is used if none is given."`
	MakeShare bool   `help:"Also return a share link of the steps and their parameters."`
	textArguments
}

type detectArguments struct {
	InputEncoding string `options:"text|base64|hex" help:"How input is written."`
}

func textToolNames() []string {
	return []string{"list_utilities", "describe_utility", "run_utility", "run_pipeline", "detect_format"}
}

func (s *Server) callTextTool(ctx context.Context, c *call, name string, given tools.Options) (*mcp.CallToolResult, error) {
	switch name {
	case "list_utilities":
		return s.listUtilities(given)
	case "describe_utility":
		return s.describeUtility(given)
	case "run_pipeline":
		entry, err := s.catalog.Lookup(name)
		if err = cmp.Or(err, s.unavailable(entry.Tool)); err != nil {
			return nil, err
		}
		return s.runPipeline(ctx, takeInput(given), given, textArguments{MaxChars: maxTextOutput})
	case "detect_format":
		return s.detectFormat(ctx, given)
	}
	// The parameters go to the worker as they came, since their order and their digits matter.
	input, params := takeInput(given), take(given, "params")["params"]
	args, err := tools.Decode[utilityArguments](given)
	if err != nil {
		return nil, err
	}
	if err := s.checkUtility(args.ID); err != nil {
		return nil, err
	}
	c.record.Utility, args.MaxChars = args.ID, cmp.Or(args.MaxChars, maxTextOutput)
	return s.runText(ctx, runner.TextCall{Utility: args.ID, Params: params, Input: input}, args.textArguments)
}

func (s *Server) checkUtility(id string) error {
	if _, err := s.catalog.LookupUtility(id); err != nil {
		return err
	}
	return s.unavailable(&tools.Tool{Name: id, Family: tools.Text})
}

// runEntryOnText is run-tool's way to a utility or a pipeline, when there is no file.
func (s *Server) runEntryOnText(ctx context.Context, entry catalog.Entry, input *string, args arguments, options tools.Options) (*mcp.CallToolResult, error) {
	paging := textArguments{args.InputEncoding, args.Offset, args.MaxChars}
	if entry.Utility == nil {
		return s.runPipeline(ctx, input, options, paging)
	}
	if input == nil && !entry.Utility.IgnoresInput {
		return nil, tools.Errorf(tools.InvalidOptions, "%s needs input (text) or inputs (files)", entry.Utility.ID)
	}
	return s.runText(ctx, runner.TextCall{Utility: entry.Utility.ID, Params: json.RawMessage(compact(options)), Input: cmp.Or(input, new(""))}, paging)
}

func (s *Server) runPipeline(ctx context.Context, input *string, given tools.Options, fallback textArguments) (*mcp.CallToolResult, error) {
	steps := take(given, "steps")["steps"]
	args, err := tools.Decode[pipelineArguments](given)
	if err != nil {
		return nil, err
	}
	paging := textArguments{cmp.Or(args.InputEncoding, fallback.InputEncoding), cmp.Or(args.Offset, fallback.Offset), cmp.Or(args.MaxChars, fallback.MaxChars)}
	return s.runText(ctx, runner.TextCall{Steps: steps, Share: args.Share, MakeShare: args.MakeShare, Input: input}, paging)
}

// A textReply is the result of a utility or a pipeline. The notice comes first, so that a failed step cannot be missed.
type textReply struct {
	Notice         string `json:"notice,omitempty"`
	Output         string `json:"output"`
	OutputEncoding string `json:"outputEncoding,omitempty"`
	OutputType     string `json:"outputType"`
	Truncated      bool   `json:"truncated,omitempty"`
	FullLength     int    `json:"fullLength,omitempty"`
	NextOffset     int    `json:"nextOffset,omitempty"`
	*stepsReply
	Warnings []string `json:"warnings,omitempty"`
}

type stepsReply struct {
	Errors  map[string]string           `json:"errors"`
	Timings map[string]float64          `json:"timings"`
	Skipped map[string]string           `json:"skipped"`
	Halted  bool                        `json:"halted"`
	Items   map[string]runner.ItemCount `json:"items,omitempty"`
	Share   string                      `json:"share,omitempty"`
}

func (s *Server) runText(ctx context.Context, call runner.TextCall, args textArguments) (*mcp.CallToolResult, error) {
	call.InputEncoding, call.Offset, call.MaxChars = args.InputEncoding, args.Offset, args.MaxChars
	got, err := s.runner.RunText(ctx, call)
	if err != nil {
		return nil, unwrapped(err)
	}
	reply := textReply{Notice: got.Notice, Output: got.Output, OutputEncoding: got.Encoding, OutputType: got.Type, Warnings: got.Warnings}
	if got.NextOffset > 0 {
		reply.Truncated, reply.FullLength, reply.NextOffset = true, got.FullLength, got.NextOffset
	}
	if call.Utility == "" {
		reply.stepsReply = &stepsReply{orEmpty(got.Errors), orEmpty(got.Timings), orEmpty(got.Skipped), got.Halted, got.Items, got.Share}
	}
	result := jsonResult(reply)
	if reply.Notice != "" {
		result.Content = slices.Insert(result.Content, 0, mcp.Content(&mcp.TextContent{Text: reply.Notice}))
	}
	return result, nil
}

// unwrapped is for the error of a worker that has read nothing but the caller's own text.
func unwrapped(err error) error {
	failure := tools.AsError(err)
	failure.FromWorker = false
	return failure
}

func orEmpty[V string | float64](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

func (s *Server) detectFormat(ctx context.Context, given tools.Options) (*mcp.CallToolResult, error) {
	const id = "detect_format"
	input := takeInput(given)
	args, err := tools.Decode[detectArguments](given)
	if err = cmp.Or(err, s.checkUtility(id)); err != nil {
		return nil, err
	}
	got, err := s.runner.RunText(ctx, runner.TextCall{Utility: id, Input: input, InputEncoding: args.InputEncoding, MaxChars: maxTextOutput})
	if err != nil {
		return nil, unwrapped(err)
	}
	var body struct {
		Candidates []json.RawMessage `json:"candidates"`
	}
	if err := json.Unmarshal([]byte(got.Output), &body.Candidates); err != nil {
		return nil, err
	}
	return jsonResult(body), nil
}
