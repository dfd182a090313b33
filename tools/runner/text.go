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
	worker, err := r.hand(call)
	if err != nil {
		return nil, tools.AsError(err)
	}
	ctx, cancel := context.WithTimeout(ctx, call.Timeout+overrun)
	defer cancel()
	spare := context.AfterFunc(ctx, worker.kill)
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

// hand gives a call to the idle worker that was used last, or else to a new one.
func (r *Runner) hand(call TextCall) (*child, error) {
	for {
		r.mu.Lock()
		if len(r.idle) == 0 {
			r.mu.Unlock()
			break
		}
		worker := r.idle[len(r.idle)-1]
		r.idle = r.idle[:len(r.idle)-1]
		r.mu.Unlock()
		if send(worker, call) {
			return worker, nil
		}
		worker.stop() // it was killed while idle
	}
	worker, err := r.start(wire.Setup{Memory: r.policy.Limits.TextMemory, Threads: min(threads(), 2)}, nil)
	if err == nil {
		send(worker, call)
	}
	return worker, err
}
