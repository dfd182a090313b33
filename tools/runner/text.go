package runner

import (
	"context"
	"errors"
	"time"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

type (
	// A TextCall is one run of a utility or a pipeline on text that the caller sent.
	TextCall = wire.TextCall
	// A TextReply is the result of a [TextCall].
	TextReply = wire.TextReply
	// An ItemCount is how the items of one each step fared.
	ItemCount = wire.ItemCount
)

const (
	// maxTextInput is measured in UTF-8 bytes, before decoding.
	maxTextInput = 1_000_000
	// overrun is how long a worker has to report its own timeout, which names the step.
	overrun = 250 * time.Millisecond
	// retireAbove is the result length after which a worker is not reused, so that the pool holds little memory.
	retireAbove = 4 << 20
)

// RunText runs a call in a pooled worker. The text never touches the disk. The error is a *[tools.Error].
func (r *Runner) RunText(ctx context.Context, call TextCall) (*TextReply, error) {
	if call.Input != nil && len(*call.Input) > maxTextInput {
		return nil, tools.Errorf(tools.Limit, "input exceeds the 1,000,000 byte limit").WithHint("Give a larger text to run-tool as a file, in inputs.")
	}
	leave, err := r.text.enter(ctx)
	if err != nil {
		return nil, tools.AsError(err)
	}
	defer leave()
	call.Timeout = r.policy.Limits.TextTimeout
	ctx, cancel := context.WithTimeout(ctx, call.Timeout+overrun)
	defer cancel()
	worker, spare, err := r.hand(ctx, call)
	if err != nil {
		return nil, tools.AsError(err)
	}
	message, err := worker.receive(ctx)

	refused := message.Failure != nil && message.Failure.Code != string(tools.Timeout)
	if spare() && err == nil && (refused || message.Text != nil && message.Text.FullLength < retireAbove) {
		r.mu.Lock()
		r.idle = append(r.idle, worker)
		r.mu.Unlock()
	} else {
		worker.stop()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, tools.Errorf(tools.Timeout, "timed out after %dms", call.Timeout.Milliseconds())
	case err != nil:
		return nil, tools.AsError(err)
	case message.Failure != nil:
		return nil, failureOf(message.Failure)
	case message.Text == nil || len(message.Text.Output) > 3*call.MaxChars+4:
		return nil, errLie("is not understood")
	}
	message.Text.Warnings = sentences(message.Text.Warnings)
	return message.Text, nil
}

// hand gives a call to the idle worker that was used last, or else to a new one. The end of ctx
// kills that worker, even while the call is being written to it, unless spare is called first.
func (r *Runner) hand(ctx context.Context, call TextCall) (worker *child, spare func() bool, err error) {
	for {
		worker = r.takeIdle()
		isNew := worker == nil
		if isNew {
			if worker, err = r.start(wire.Setup{Memory: r.policy.Limits.TextMemory, Threads: min(threads(), 2)}, nil); err != nil {
				return nil, nil, err
			}
		}
		spare = context.AfterFunc(ctx, worker.kill)
		if send(worker, call) || isNew || !spare() {
			return worker, spare, nil
		}
		worker.stop() // it was killed while idle
	}
}

// takeIdle returns nil if no worker is idle.
func (r *Runner) takeIdle() (worker *child) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.idle) - 1; last >= 0 {
		worker, r.idle = r.idle[last], r.idle[:last]
	}
	return worker
}
