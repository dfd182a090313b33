package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

const (
	catalogueURI    = "subelt://utilities"
	utilityPrefix   = "subelt://utility/"
	utilityTemplate = utilityPrefix + "{id}"
	maxCompletions  = 100
)

type listArguments struct {
	Category string `help:"One of the categories that the result lists."`
	Query    string `help:"Words to search for."`
	Limit    int    `default:"50" min:"1" max:"500"`
	Offset   int    `min:"0" help:"How many matches to skip."`
}

type idArgument struct {
	ID string `name:"id" required:"true" help:"The utility's id."`
}

type utilitySummary struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Category    string   `json:"category"`
	Description string   `json:"description"`
	Tags        []string `json:"tags,omitzero"`
	Aliases     []string `json:"aliases,omitzero"`
	Unavailable string   `json:"unavailable,omitempty"`
}

func summaryOf(u *text.Utility, withWords bool) utilitySummary {
	summary := utilitySummary{ID: u.ID, Name: u.Name, Category: u.Category, Description: u.Description, Unavailable: u.Unavailable}
	if withWords {
		summary.Tags, summary.Aliases = append([]string{}, u.Tags...), append([]string{}, u.Aliases...)
	}
	return summary
}

func (s *Server) listUtilities(given tools.Options) (*mcp.CallToolResult, error) {
	args, err := tools.Decode[listArguments](given)
	if err != nil {
		return nil, err
	}
	body := struct {
		Items      []utilitySummary `json:"items"`
		Total      int              `json:"total"`
		Categories []string         `json:"categories"`
	}{Items: []utilitySummary{}}
	for _, u := range s.catalog.Utilities() {
		if !slices.Contains(body.Categories, u.Category) {
			body.Categories = append(body.Categories, u.Category)
		}
	}
	category := strings.TrimSpace(args.Category)
	for _, u := range s.catalog.FilterUtilities(args.Query) {
		if category != "" && !strings.EqualFold(category, u.Category) {
			continue
		}
		if body.Total++; body.Total > args.Offset && len(body.Items) < args.Limit {
			body.Items = append(body.Items, summaryOf(u, false))
		}
	}
	return jsonResult(body), nil
}

type utilityDescription struct {
	utilitySummary
	Accepts  json.RawMessage `json:"accepts"`
	Produces json.RawMessage `json:"produces"`
	Params   json.RawMessage `json:"params"`
	Env      []string        `json:"env"`
	Examples []example       `json:"examples"`
}

func describe(u *text.Utility) utilityDescription {
	d := utilityDescription{utilitySummary: summaryOf(u, true), Accepts: typesOf(u.Accepts), Produces: typesOf(u.Produces), Env: []string{}, Examples: examplesOf(u)}
	if u.Unavailable != "" {
		d.Env = []string{"eval"}
	}
	var params []string // a map would lose their order
	for _, p := range u.Params() {
		params = append(params, compact(p.Name)+":"+compact(p))
	}
	d.Params = json.RawMessage("{" + strings.Join(params, ",") + "}")
	return d
}

// typesOf gives one type as a name, and several as an array.
func typesOf(types []text.Type) json.RawMessage {
	if len(types) > 1 {
		return json.RawMessage(compact(types))
	}
	return tools.Quote(string(cmp.Or(append(slices.Clone(types), text.String)...)))
}

func examplesOf(u *text.Utility) []example {
	examples := []example{}
	for _, e := range u.Examples {
		shown := example{Title: e.Title, Input: &e.Input, InputEncoding: e.InputEncoding, Params: json.RawMessage(e.Params), OutputMatches: e.OutputMatches}
		if e.OutputMatches == "" {
			shown.Output = &e.Output
		}
		examples = append(examples, shown)
	}
	return examples
}

func (s *Server) describeUtility(given tools.Options) (*mcp.CallToolResult, error) {
	args, err := tools.Decode[idArgument](given)
	if err != nil {
		return nil, err
	}
	u, err := s.catalog.LookupUtility(args.ID)
	if err != nil {
		return nil, err
	}
	return jsonResult(describe(u)), nil
}

func (s *Server) addResources() {
	const mime = "application/json"
	contents := func(body string) *mcp.ReadResourceResult {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: body}}}
	}
	s.sdk.AddResource(&mcp.Resource{URI: catalogueURI, Name: "utilities", Title: "All utilities", MIMEType: mime},
		func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			var all []utilitySummary
			for _, u := range s.catalog.Utilities() {
				all = append(all, summaryOf(u, true))
			}
			return contents(indented(all)), nil
		})
	s.sdk.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: utilityTemplate, Name: "utility", Title: "Utility documentation", MIMEType: mime},
		func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			id, _ := url.PathUnescape(strings.TrimPrefix(req.Params.URI, utilityPrefix)) // a broken escape gives no id
			u, err := s.catalog.LookupUtility(id)
			if err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: tools.AsError(err).Detail()}
			}
			return contents(indented(describe(u))), nil
		})
}

func (s *Server) complete(_ context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	ref, argument := req.Params.Ref, req.Params.Argument
	if ref.Type == "ref/resource" && ref.URI != utilityTemplate && ref.URI != catalogueURI {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the only resource template is " + utilityTemplate}
	}
	var ids []string
	for _, u := range s.catalog.Utilities() {
		if ref.URI == utilityTemplate && argument.Name == "id" && strings.HasPrefix(u.ID, argument.Value) {
			ids = append(ids, u.ID)
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values: ids[:min(len(ids), maxCompletions)], Total: len(ids), HasMore: len(ids) > maxCompletions,
	}}, nil
}
