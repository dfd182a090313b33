package pipeline

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

// listedFailures bounds the failures that one each step names.
const listedFailures = 10

func (r *run) each(s *step, in text.Value, l *log) (text.Value, error) {
	r.noteLoss(s, in)
	parts, err := split(s, in, r.admit)
	if err != nil {
		return in, err
	}
	count := r.Items[s.id]
	count.Total += len(parts.items)
	// The inner steps report one item: the first that failed, or else the first that ran.
	var sample *log
	var sampleLabel, firstFailure string
	failed, size := 0, 0
	defer func() {
		count.Failed += failed
		r.Items[s.id] = count
		l.adopt(sample, sampleLabel)
	}()
	for i, item := range parts.items {
		if s.skipEmpty && item.Type() == text.String && item.Text() == "" {
			continue
		}
		own := &log{}
		result, _ := r.sequence(s.lanes[0], item, own)
		if sample == nil || own.errors != nil && failed == 0 {
			sample, sampleLabel = own, parts.label(i)
		}
		if own.errors != nil {
			failure := parts.label(i) + ": " + js.Text(own.errors.Get(own.errors.Keys()[0]))
			failed, firstFailure = failed+1, cmp.Or(firstFailure, failure)
			if len(count.Failures) < listedFailures {
				count.Failures = append(count.Failures, failure)
			}
			switch s.onError {
			case "stop":
				return in, errors.New(failure)
			case "empty":
				result = text.OfString("")
			}
		}
		if size += sizeOf(result); size > text.ResultLimit() {
			return in, text.CheckSize(size)
		}
		r.noteLoss(s, result)
		parts.items[i] = result
	}
	if failed > 0 {
		l.fail(s.id, summary(failed, len(parts.items), parts.noun, firstFailure))
	}
	return parts.join(), nil
}

// admit counts the items of one each step against the run's limit.
func (r *run) admit(items int) error {
	switch {
	case items > r.itemLimit:
		return fmt.Errorf("the input has %d items, and an each step takes at most %d", items, r.itemLimit)
	case r.items+items > r.itemLimit:
		return fmt.Errorf("too many items in this run: all each steps together take %d", r.itemLimit)
	}
	r.items += items
	return nil
}

// adopt takes over an item's log, which may be nil.
func (l *log) adopt(item *log, label string) {
	if item == nil {
		return
	}
	for id, message := range item.errors.All() {
		l.fail(id, label+": "+js.Text(message))
	}
	for id, reason := range item.skipped.All() {
		l.skip(id, js.Text(reason))
	}
}

func summary(failed, total int, noun, first string) string {
	if total != 1 {
		noun += "s"
	}
	if failed > 1 {
		first = "first: " + first
	}
	return fmt.Sprintf("%d of %d %s failed (%s)", failed, total, noun, first)
}
