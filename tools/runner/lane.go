package runner

import (
	"context"
	"sync/atomic"

	"github.com/glovebox-mcp/glovebox/tools"
)

const (
	lightJobs   = 4
	textWorkers = 4
	// maxWaiting bounds the calls queued in one lane.
	maxWaiting = 256
	// lightBytes is the input size above which even a light tool's job counts as heavy.
	lightBytes = 64 << 20
)

// A lane admits a fixed number of calls at a time, in the order of their arrival.
type lane struct {
	slots   chan struct{}
	waiting atomic.Int32
}

func newLane(width int) *lane { return &lane{slots: make(chan struct{}, width)} }

func (l *lane) enter(ctx context.Context) (leave func(), err error) {
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) > maxWaiting {
		return nil, tools.Errorf(tools.Limit, "%d calls are already waiting", maxWaiting).WithHint("Try again when some have finished.")
	}
	select {
	case l.slots <- struct{}{}:
		return func() { <-l.slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
