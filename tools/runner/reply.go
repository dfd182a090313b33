package runner

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

// Bounds on the parts of a worker's reply, in bytes.
const (
	maxSentence = 4000
	maxMeta     = 256 << 10
	maxPreview  = 512 << 10
	maxStage    = 24
)

func errLie(fault string) error {
	return tools.Errorf(tools.Failed, "the worker's reply %s, so nothing was written", fault).WithHint("The input may be hostile.")
}

// sentence makes a worker's string one bounded line that cannot steer a terminal.
func sentence(s string) string {
	if len(s) > maxSentence {
		s = strings.ToValidUTF8(s[:maxSentence], "") + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

func sentences(all []string) []string {
	var kept []string
	for _, s := range all[:min(len(all), wire.MaxWarnings)] {
		kept = append(kept, sentence(s))
	}
	if len(all) > wire.MaxWarnings {
		kept = append(kept, fmt.Sprintf("Only the first %d warnings are shown.", wire.MaxWarnings))
	}
	return kept
}

// failureOf leaves out the input's name, which the caller checks against the real ones.
func failureOf(f *wire.Failure) *tools.Error {
	code := tools.Code(f.Code)
	if !code.Known() {
		code = tools.Failed
	}
	return &tools.Error{Code: code, Message: sentence(f.Message), Hint: sentence(f.Hint), FromWorker: true}
}

// checkResult refuses a result that the worker's own code could not have made.
func checkResult(result *wire.Result, spoolSize int64, maxOutputs int) error {
	if len(result.Outputs) > maxOutputs {
		return errLie("has too many files")
	}
	if string(result.Data) == "null" {
		result.Data = nil
	}
	if len(result.Data) > 0 && result.Data[0] != '{' {
		return errLie("has details that are not an object")
	}
	var end int64
	for i := range result.Outputs {
		out := &result.Outputs[i]
		switch {
		// Ranges may not overlap, or a small spool could fill the disk.
		case out.Offset < end || out.Size < 0 || out.Offset > spoolSize || out.Size > spoolSize-out.Offset:
			return errLie("names bytes that it did not write")
		case len(out.Meta) > maxMeta || len(out.Meta) > 0 && out.Meta[0] != '{':
			return errLie("has oversized details")
		case len(out.Preview) > maxPreview || len(out.Preview) > 0 && !bytes.HasPrefix(out.Preview, []byte("\x89PNG")):
			return errLie("has a preview that is not a small PNG")
		case len(out.MIME) > 100 || strings.Count(out.MIME, "/") != 1 || !spelledWith(out.MIME, "0123456789.+-/"):
			out.MIME = "application/octet-stream"
		}
		end = out.Offset + out.Size
	}
	result.Warnings = sentences(result.Warnings)
	return nil
}

func checkProgress(p wire.Progress) wire.Progress {
	if len(p.Stage) > maxStage || !spelledWith(p.Stage, " ") {
		p.Stage = "working"
	}
	p.Total = max(p.Total, 0)
	p.Done, p.Ratio = min(max(p.Done, 0), p.Total), min(max(p.Ratio, 0), 1)
	return p
}

// spelledWith reports whether s has only lower-case ASCII letters and the characters in others.
func spelledWith(s, others string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return (r < 'a' || r > 'z') && !strings.ContainsRune(others, r) })
}
