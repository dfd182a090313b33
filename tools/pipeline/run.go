package pipeline

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// A Result is a run's output and what happened on the way. The maps are keyed by step id.
type Result struct {
	Output  text.Value
	Errors  map[string]string
	Timings map[string]time.Duration
	// Skipped gives the reason: disabled, condition or halted.
	Skipped map[string]string
	Items   map[string]ItemCount
	// Halted is set if a top-level step failed under the policy stop.
	Halted bool
	// Notice says, in one line, which steps failed and what was passed on in their place.
	Notice   string
	Warnings []string
}

// An ItemCount is how the items of one each step fared.
type ItemCount struct {
	Total, Failed int
	// Failures holds the first few, each as "label: message".
	Failures []string
}

// A log is the errors and skips of one sequence and all under it. Each item of an each step has its own.
type log struct {
	errors, skipped *js.Object
}

func (l *log) fail(id, message string) {
	if l.errors == nil {
		l.errors = js.NewObject()
	}
	l.errors.Set(id, js.String(message))
}

func (l *log) skip(id, reason string) {
	if l.skipped == nil {
		l.skipped = js.NewObject()
	}
	l.skipped.Set(id, js.String(reason))
}

type run struct {
	Result
	started func(id, utility string)
	// itemLimit bounds items, the count over all each steps.
	items, itemLimit int
	lossy            map[*step]bool
}

// Run runs a bound pipeline, calling started as each step begins. A step's failure is part of the result.
func (p *Pipeline) Run(in text.Value, started func(id, utility string)) Result {
	r := &run{started: started, lossy: map[*step]bool{}}
	// A file's size is already bounded, and its lines are as many as they are.
	r.itemLimit = maxItems * (text.ResultLimit() / text.MaxResult)
	r.Timings, r.Items = map[string]time.Duration{}, map[string]ItemCount{}
	var top log
	r.Output, r.Halted = r.sequence(p.steps, in, &top)
	r.Errors, r.Skipped = mapOf(top.errors), mapOf(top.skipped)
	var notices []string
	for s := range walk(p.steps) {
		if _, failed := r.Errors[s.id]; failed && len(notices) < 5 {
			notices = append(notices, r.notice(s))
		}
	}
	r.Notice = strings.Join(notices, " ")
	return r.Result
}

func mapOf(o *js.Object) map[string]string {
	m := map[string]string{}
	for key, value := range o.All() {
		m[key] = js.Text(value)
	}
	return m
}

func (r *run) notice(s *step) string {
	what, name := "its input", s.kind
	if s.utility != nil {
		name = s.utilityID
	}
	if r.Items[s.id].Failed > 0 {
		what = "each failed item"
	}
	switch failed := fmt.Sprintf("Step %s (%s) FAILED", js.Quote(s.id), name); s.onError {
	case "empty":
		return failed + " and passed on empty text in place of " + what + "."
	case "stop":
		return failed + " and ended its sequence, whose result is that step's input, unchanged."
	default:
		return failed + " and passed " + what + " on unchanged."
	}
}

func (r *run) sequence(steps []*step, value text.Value, l *log) (_ text.Value, stopped bool) {
	for _, s := range steps {
		if stopped {
			l.skip(s.id, "halted")
			continue
		}
		result, err := r.step(s, value, l)
		if err == nil {
			value = result
			continue
		}
		l.fail(s.id, err.Error())
		if stopped = s.onError == "stop"; s.onError == "empty" {
			value = text.OfString("")
		}
	}
	return value, stopped
}

func (r *run) step(s *step, in text.Value, l *log) (out text.Value, err error) {
	if s.disabled {
		l.skip(s.id, "disabled")
		return in, nil
	}
	r.started(s.id, s.utilityID)
	if holds, err := s.condition.holds(in); err != nil {
		return in, err
	} else if !holds {
		l.skip(s.id, "condition")
		return in, nil
	}
	began := time.Now()
	switch s.kind {
	case "utility":
		if !s.utility.Takes(text.Bytes) {
			r.noteLoss(s, in)
		}
		out, err = s.call.Run(in)
	case "macro":
		out, _ = r.sequence(s.lanes[0], in, l)
	case "branch":
		out, err = r.branch(s, in, l)
	case "each":
		out, err = r.each(s, in, l)
	}
	r.Timings[s.id] += time.Since(began)
	if err != nil {
		return in, err
	}
	return out, text.CheckSize(sizeOf(out))
}

// noteLoss warns, once for each step, when bytes that are not text are about to be read as text.
func (r *run) noteLoss(s *step, v text.Value) {
	if v.Type() == text.Bytes && !r.lossy[s] && !utf8.Valid(v.Bytes()) {
		r.lossy[s] = true
		r.Warnings = append(r.Warnings, s.id+": bytes that are not UTF-8 were read as text, and became U+FFFD; encode them first to keep them.")
	}
}

// sizeOf does not measure JSON, which has no length until it is printed.
func sizeOf(v text.Value) int {
	switch v.Type() {
	case text.Bytes:
		return len(v.Bytes())
	case text.String:
		if n := len(v.Text()); n <= text.ResultLimit() {
			return n
		}
		return js.Length(v.Text())
	default:
		return 0
	}
}
