package pipeline

import (
	"fmt"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

func (r *run) branch(s *step, in text.Value, l *log) (text.Value, error) {
	results := make([]text.Value, len(s.lanes))
	size := 0
	for i, lane := range s.lanes {
		result, _ := r.sequence(lane, in, l)
		// What can no longer be used is let go at once.
		if size += sizeOf(result); s.mode == "pick" && i == s.index || s.mode != "pick" && size <= text.ResultLimit() {
			results[i] = result
		}
	}
	if s.mode == "pick" {
		if s.index < 0 || s.index >= len(results) {
			return in, fmt.Errorf("branch %d does not exist (there are %d)", s.index+1, len(results))
		}
		return results[s.index], nil
	}
	if err := text.CheckSize(size); err != nil {
		return in, err
	}
	for _, result := range results {
		r.noteLoss(s, result)
	}
	if s.mode == "json" {
		merged := make(js.Array, len(results))
		for i, result := range results {
			merged[i] = embed(result)
		}
		return text.OfJSON(merged), nil
	}
	pieces := make([]string, len(results))
	for i, result := range results {
		pieces[i] = pretty(result)
	}
	if s.mode == "zip" {
		pieces = interleave(pieces)
	}
	if err := text.CheckSize(len(pieces) * len(s.separator)); err != nil {
		return in, err
	}
	return text.OfString(strings.Join(pieces, s.separator)), nil
}

// embed returns a result as part of a JSON value. Text is never parsed.
func embed(v text.Value) js.Value {
	if v.Type() == text.JSON {
		container, _ := v.JSON() // a JSON value holds its own
		return container
	}
	return js.String(compact(v))
}

// interleave returns the first line of every text, then the second, and so on.
func interleave(texts []string) (lines []string) {
	for len(texts) > 0 {
		var unfinished int
		for _, rest := range texts {
			line, rest, more := strings.Cut(rest, "\n")
			if lines = append(lines, line); more {
				texts[unfinished] = rest
				unfinished++
			}
		}
		texts = texts[:unfinished]
	}
	return lines
}
