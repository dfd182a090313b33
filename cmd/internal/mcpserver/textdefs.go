package mcpserver

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/tools"
)

const (
	outputFields = `"output":{"type":"string"},"outputEncoding":{"type":"string","enum":["base64"]},"outputType":{"type":"string","enum":["string","bytes","json"]},` +
		`"truncated":{"type":"boolean"},"fullLength":{"type":"integer"},"nextOffset":{"type":"integer"},"warnings":{"type":"array","items":{"type":"string"}}`

	utilityResultSchema  = `{"type":"object","required":["output"],"properties":{` + outputFields + `}}`
	pipelineResultSchema = `{"type":"object","required":["output","errors","timings","skipped","halted"],"properties":{` + outputFields +
		`,"notice":{"type":"string"},"errors":{"type":"object","additionalProperties":{"type":"string"}},"timings":{"type":"object","additionalProperties":{"type":"number"}},` +
		`"skipped":{"type":"object","additionalProperties":{"type":"string"}},"halted":{"type":"boolean"},"items":{"type":"object"},"share":{"type":"string"}}}`
	listResultSchema = `{"type":"object","required":["items","total","categories"],"properties":{"items":{"type":"array","items":{"type":"object"}},` +
		`"total":{"type":"integer"},"categories":{"type":"array","items":{"type":"string"}}}}`
	describeResultSchema = `{"type":"object","required":["id","name","category","description","params"],"properties":{"id":{"type":"string"},"name":{"type":"string"},` +
		`"category":{"type":"string"},"description":{"type":"string"},"params":{"type":"object"},"examples":{"type":"array","items":{"type":"object"}}}}`
	detectResultSchema = `{"type":"object","required":["candidates"],"properties":{"candidates":{"type":"array","items":{"type":"object",` +
		`"properties":{"format":{"type":"string"},"confidence":{"type":"number"},"note":{"type":"string"}}}}}}`
)

// stepFields only describes a pipeline's step. The worker reads it.
type stepFields struct {
	Type      string `options:"utility|branch|macro|each" help:"utility if absent. A branch has branches (arrays of steps) and merge; a macro has steps; an each has split and steps."`
	ID        string `name:"id" help:"Names the step in errors. Its position if absent."`
	UtilityID string `name:"utilityId"`
	Params    tools.Options
	Enabled   bool
	OnError   string        `options:"passthrough|empty|stop" help:"passthrough, the default, hands the step's input on unchanged."`
	Condition tools.Options `help:"{kind: nonEmpty | regex | type, pattern, flags, type, negate}"`
	Merge     tools.Options `help:"{mode: concat | zip | json | pick, separator, index}"`
	Split     tools.Options `help:"{mode: lines | delimiter | json-array | json-values, separator}"`
}

func withInput(options []tools.Option, required bool) tools.Schema {
	return tools.SchemaOf(append(options, tools.Option{Name: "input", Required: required, Schema: tools.Schema{Type: "string", Description: "The text, at most 1 MB."}}))
}

// textDefinitions describes the five text tools.
func textDefinitions() []*mcp.Tool {
	step := tools.SchemaOf(tools.OptionsOf[stepFields]())
	nested := tools.Schema{Type: "array", Items: &tools.Schema{Type: "object"}}
	step.Properties["steps"], step.Properties["branches"] = nested, tools.Schema{Type: "array", Items: &nested}
	pipeline := withInput(tools.OptionsOf[pipelineArguments](), false)
	pipeline.Properties["steps"] = tools.Schema{Type: "array", Items: &step, Description: "At most 100, nested ones included."}

	define := func(name, title, description string, input tools.Schema, output string) *mcp.Tool {
		hints := annotations(title, false)
		hints.IdempotentHint = false // some utilities are random
		return &mcp.Tool{Name: name, Title: title, Description: description, InputSchema: input, OutputSchema: json.RawMessage(output), Annotations: hints}
	}
	return []*mcp.Tool{
		define("list_utilities", "List utilities", "Search the text utilities by words or category.",
			tools.SchemaOf(tools.OptionsOf[listArguments]()), listResultSchema),
		define("describe_utility", "Describe a utility", "Get a utility's parameters, types and examples.",
			tools.SchemaOf(tools.OptionsOf[idArgument]()), describeResultSchema),
		define("run_utility", "Run a utility", "Run one utility on a text. Bytes come back as base64. For a file, use run-tool with inputs.",
			withInput(tools.OptionsOf[utilityArguments](), true), utilityResultSchema),
		define("run_pipeline", "Run a pipeline", "Chain utilities in one call, from steps or a share link. A failed step is no error: read notice and errors.",
			pipeline, pipelineResultSchema),
		define("detect_format", "Detect a format", "Guess what an unknown text is: JSON, base64, a JWT, CSV and so on, likeliest first.",
			withInput(tools.OptionsOf[detectArguments](), true), detectResultSchema),
	}
}
