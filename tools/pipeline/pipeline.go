// Package pipeline is the step engine of the text utilities: sequences, branches,
// macros and each-steps, with conditions and error policies.
//
// [Read] or [Open] repairs a caller's steps into a [Pipeline], listing each repair;
// [Pipeline.Bind] checks it against the catalogue; [Pipeline.Run] runs it. All of
// this handles callers' patterns, so it belongs in a sealed worker.
package pipeline

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// Limits on one pipeline and one run of it.
const (
	maxSteps   = 100
	maxLanes   = 16
	maxDepth   = 8
	maxEntries = 500
	maxItems   = 100_000
)

// A Pipeline is a tree of steps.
type Pipeline struct {
	// Warnings lists every repair that was made to what the caller wrote.
	Warnings []string
	// Input is the text that a share link carried, if any.
	Input *string

	steps []*step
}

type step struct {
	kind, id  string
	label     string
	disabled  bool
	condition *condition
	onError   string

	utilityID string
	params    *js.Object
	utility   *text.Utility
	call      text.Call

	// lanes are a branch's sequences, or the one sequence of a macro or an each.
	lanes [][]*step
	// mode is how a branch merges or an each splits.
	mode, separator string
	index           int
	skipEmpty       bool
	name, macroID   string
}

// walk yields each step in document order, and whether it and all above it are enabled.
func walk(steps []*step) iter.Seq2[*step, bool] {
	return func(yield func(*step, bool) bool) {
		for _, s := range steps {
			if !yield(s, !s.disabled) {
				return
			}
			for inner, enabled := range walk(slices.Concat(s.lanes...)) {
				if !yield(inner, enabled && !s.disabled) {
					return
				}
			}
		}
	}
}

// Bind finds each step's utility and checks its parameters. find returns nil for an unknown id.
func (p *Pipeline) Bind(find func(id string) *text.Utility) error {
	count := 0
	var refused []string
	var unknown js.Array
	for s := range walk(p.steps) {
		if count++; count > maxSteps {
			return fmt.Errorf("pipeline has more than %d steps", maxSteps)
		}
		if s.kind != "utility" {
			continue
		}
		if s.utility = find(s.utilityID); s.utility == nil {
			unknown = append(unknown, js.NewObject().Set("stepId", js.String(s.id)).Set("utilityId", js.String(s.utilityID)).Set("reason", js.String("unknown utility")))
		} else if s.utility.Unavailable != "" {
			refused = append(refused, fmt.Sprintf("%s (%s): %s", s.id, s.utilityID, s.utility.Unavailable))
		}
	}
	if refused != nil {
		return fmt.Errorf("refused: %s", strings.Join(refused, "; "))
	}
	if unknown != nil {
		return fmt.Errorf("step(s) this server cannot run: %s", js.Compact(unknown))
	}
	return p.bindParams()
}

func (p *Pipeline) bindParams() error {
	problems := js.NewObject()
	for s, enabled := range walk(p.steps) {
		if s.utility == nil || !enabled {
			continue
		}
		var err error
		if s.call, err = s.utility.Bind(s.params); err != nil {
			problems.Set(s.id, err.(*text.ParamsError).Problems) //nolint:errorlint // Bind's only error
		}
		for _, name := range s.call.Unknown {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s: the parameter %q was ignored: %s.", s.id, name, s.utility.ExplainUnknown(name)))
		}
	}
	if problems.Len() > 0 {
		return fmt.Errorf("invalid params (by step id): %s", js.Compact(problems))
	}
	return nil
}

// TakesBytes reports whether the first utility to run accepts bytes as they are.
func (p *Pipeline) TakesBytes() bool {
	for s, enabled := range walk(p.steps) {
		if s.utility != nil && enabled {
			return s.utility.Takes(text.Bytes)
		}
	}
	return true
}
