package cli

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/glovebox-mcp/glovebox/cmd/internal/release"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// A report prints a run's progress and outcomes, for a person or as JSON, and decides the exit status.
type report struct {
	runFlags
	tool    *tools.Tool
	began   time.Time
	bar     progressBar
	results []result
	errors  []failedInput
	// stepFailed is set if a step of a text pipeline failed, though there is an output.
	stepFailed bool
}

type result struct {
	Type     string          `json:"type,omitempty"`
	Input    string          `json:"input"`
	Output   string          `json:"output,omitempty"`
	Outputs  []runner.Output `json:"outputs"`
	BytesIn  int64           `json:"bytesIn"`
	BytesOut int64           `json:"bytesOut"`
	Ratio    *float64        `json:"ratio,omitempty"`
	Meta     json.RawMessage `json:"meta"`
	Warnings []string        `json:"warnings"`
	Text     *string         `json:"text,omitempty"`
	Data     json.RawMessage `json:"data,omitempty"`

	summary string
}

type failedInput struct {
	Type    string     `json:"type,omitempty"`
	Input   *string    `json:"input"`
	Code    tools.Code `json:"code"`
	Message string     `json:"message"`
	Hint    string     `json:"hint,omitempty"`
}

func newReport(tool *tools.Tool, flags runFlags) *report {
	flags.ndjson = flags.ndjson && !flags.json
	r := &report{runFlags: flags, tool: tool, began: time.Now(), results: []result{}, errors: []failedInput{}}
	r.bar.on = flags.progress || isTerminal(os.Stderr) && !flags.quiet && !flags.json && !flags.ndjson
	return r
}

func (r *report) progress(p runner.Progress) {
	r.bar.draw(p)
	if r.ndjson && p.Stage != "done" {
		_ = printJSON(struct { // a closed pipe ends the process
			Type  string  `json:"type"`
			Input string  `json:"input"`
			Stage string  `json:"stage"`
			Done  int     `json:"done,omitempty"`
			Total int     `json:"total,omitempty"`
			Ratio float64 `json:"ratio"`
		}{"progress", p.Input, p.Stage, p.Done, p.Total, p.Ratio})
	}
}

func (r *report) outcome(o runner.Outcome) {
	r.bar.clear()
	res := resultOf(o)
	if o.Err == nil || len(o.Outputs) > 0 {
		r.succeed(res)
	}
	var meta struct{ Fits *bool }
	if o.Err == nil && r.strict && json.Unmarshal(res.Meta, &meta) == nil && meta.Fits != nil && !*meta.Fits {
		o.Err = tools.Errorf(tools.TargetNotMet, "the result is %s, which misses the target", tools.Size(res.BytesOut))
	}
	if o.Err != nil {
		r.fail(&res.Input, o.Err)
	}
}

func resultOf(o runner.Outcome) result {
	res := result{
		Input: strings.Join(o.Inputs, ", "), Outputs: append([]runner.Output{}, o.Outputs...), BytesIn: o.BytesIn,
		Meta: json.RawMessage("{}"), Warnings: append([]string{}, slices.Concat(o.Notes, o.Warnings)...), Text: o.Text, Data: o.Data,
	}
	for i := range res.Outputs {
		if res.BytesOut += res.Outputs[i].Bytes; res.Outputs[i].Meta == nil {
			res.Outputs[i].Meta = res.Meta
		}
	}
	if len(res.Outputs) > 0 {
		res.summary = o.Summary()
		res.Output, res.Ratio = res.Outputs[0].Path, new(math.Round(1000*float64(res.BytesOut)/float64(max(res.BytesIn, 1)))/1000)
	}
	if len(res.Outputs) == 1 {
		res.Meta = res.Outputs[0].Meta
	}
	return res
}

func (r *report) succeed(res result) {
	var details struct {
		OutputEncoding string
		Errors         map[string]string
	}
	if r.tool.Family == tools.Text || r.tool.Name == "file-pipeline" {
		_ = json.Unmarshal(res.Data, &details) // other tools' details have neither field
		r.stepFailed = r.stepFailed || len(details.Errors) > 0
	}
	var err error
	switch {
	case r.json:
		r.results = append(r.results, res)
		return
	case r.ndjson:
		res.Type = "result"
		err = printJSON(res)
	default:
		err = r.show(res, details.OutputEncoding != "")
		for id, message := range details.Errors {
			fmt.Fprintf(os.Stderr, "glovebox: step %q: %q\n", id, message)
		}
	}
	r.results = append(r.results, result{}) // only the count is needed
	if err != nil {
		r.fail(&res.Input, tools.AsError(err))
	}
}

func (r *report) show(res result, isBase64 bool) (err error) {
	switch {
	case res.Text != nil && isBase64 && !isTerminal(os.Stdout):
		var raw []byte
		if raw, err = base64.StdEncoding.DecodeString(*res.Text); err == nil {
			_, err = os.Stdout.Write(raw)
		}
	case res.Text != nil:
		if _, err = os.Stdout.WriteString(*res.Text); isTerminal(os.Stdout) && !strings.HasSuffix(*res.Text, "\n") {
			fmt.Println()
		}
	case res.Data != nil && len(res.Outputs) == 0:
		var indented bytes.Buffer
		if err = json.Indent(&indented, res.Data, "", "  "); err == nil {
			_, err = fmt.Println(indented.String())
		}
	}
	if res.summary != "" && !r.quiet {
		fmt.Fprintln(os.Stderr, res.summary)
	}
	for _, warning := range res.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	return err
}

func (r *report) fail(input *string, e *tools.Error) {
	r.bar.clear()
	failed := failedInput{Input: input, Code: e.Code, Message: e.Message, Hint: e.Hint}
	if e.Input != "" && (input == nil || *input != e.Input) {
		failed.Message = e.Input + ": " + e.Message
	}
	r.errors = append(r.errors, failed)
	switch {
	case r.ndjson:
		failed.Type = "error"
		_ = printJSON(failed) // a closed pipe ends the process
	case !r.json:
		fmt.Fprintln(os.Stderr, "glovebox:", strings.NewReplacer(": -: ", ": ", "find-tool", "glovebox suggest").Replace(e.Error()))
	}
}

// finish reports err, which is that of a call that could not begin, and returns the exit status as an error.
func (r *report) finish(err error) error {
	took := new(time.Since(r.began).Milliseconds())
	if err != nil {
		r.fail(nil, tools.AsError(err))
	}
	status := r.status()
	switch {
	case r.ndjson:
		_ = printJSON(struct { // the status says more than a failed write would
			Type     string `json:"type"`
			OK       bool   `json:"ok"`
			Tool     string `json:"tool"`
			Results  int    `json:"results"`
			Errors   int    `json:"errors"`
			Duration *int64 `json:"durationMs"`
		}{"summary", status == nil, r.tool.Name, len(r.results), len(r.errors), took})
	case r.json:
		if err != nil {
			took = nil
		}
		_ = printJSON(struct { // as above
			Schema   int           `json:"schema"`
			OK       bool          `json:"ok"`
			Tool     string        `json:"tool"`
			Version  string        `json:"version"`
			Duration *int64        `json:"durationMs,omitempty"`
			Results  []result      `json:"results"`
			Errors   []failedInput `json:"errors"`
		}{1, status == nil, r.tool.Name, release.Version(), took, r.results, r.errors})
	}
	return status
}

func (r *report) status() error {
	real := slices.IndexFunc(r.errors, func(e failedInput) bool { return e.Code != tools.TargetNotMet })
	switch {
	case slices.ContainsFunc(r.errors, func(e failedInput) bool { return e.Code == tools.Aborted }):
		return exitInterrupted
	case len(r.errors) == 0 && r.stepFailed:
		return exitFailure
	case len(r.errors) == 0:
		return nil
	case real < 0:
		return exitTargetNotMet
	case len(r.results) > 0:
		return exitPartial
	}
	return statusOf(r.errors[real].Code)
}
