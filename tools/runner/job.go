package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

// A job is one run of one tool, in one worker or, if the tool asks for more than it started with, in one after another.
type job struct {
	*batch
	tools.Step
	sources []*source
	// order holds what the batch decides: the output's name, whether text is saved, and how many files may be written.
	order    wire.Job
	threads  int
	progress func(wire.Progress)
}

// A product is a checked result whose worker is gone. Its owner closes the spool.
type product struct {
	*wire.Result
	spool *os.File
	modes []fs.FileMode
}

func (j *job) run(ctx context.Context) (*product, error) {
	limits := j.runner.policy.Limits
	timeout := limits.Timeout
	if j.Tool.Family == tools.Media || slices.ContainsFunc(j.Tool.Needs, tools.Need.IsConverter) {
		timeout = limits.MediaTimeout
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout,
			tools.Errorf(tools.Timeout, "the job did not finish in %v", timeout).WithHint("Ask for less at a time, or raise --timeout."))
		defer cancel()
	}
	inputs, err := j.open(j.sources, j.Tool)
	defer inputs.close()
	if err != nil {
		return nil, err
	}
	for needs := slices.Clone(j.Tool.Needs); ; {
		spool, err := j.Guard.Spool()
		if err != nil {
			return nil, err
		}
		result, err := j.attempt(ctx, inputs, spool, needs)
		if err == nil && result.Need == "" {
			return &product{result, spool, inputs.modes}, nil
		}
		spool.Close()
		if err != nil {
			return nil, err
		}
		named := func(need tools.Need) bool { return need.Name == result.Need }
		asked := slices.IndexFunc(j.Tool.MayNeed, named)
		if asked < 0 || slices.ContainsFunc(needs, named) {
			return nil, errLie("asks for what its tool does not use")
		}
		if err := j.runner.missing(j.Tool.MayNeed[asked]); err != nil {
			return nil, err
		}
		needs = append(needs, j.Tool.MayNeed[asked])
	}
}

// attempt runs one worker, and returns only when it and all that it started are gone.
func (j *job) attempt(ctx context.Context, inputs *opened, spool *os.File, needs []tools.Need) (*wire.Result, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	setup := j.setup(inputs, needs)
	if len(setup.Job.Programs) > 0 {
		scratch, err := j.Guard.Scratch()
		if err != nil {
			return nil, err
		}
		defer scratch.Remove() //nolint:errcheck // the next start sweeps what is left
		setup.Job.Scratch = scratch.Path
	}
	worker, err := j.runner.start(setup, append([]*os.File{spool}, inputs.files...))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, worker.kill)()
	result, err := j.await(ctx, worker)
	worker.stop()
	if err != nil {
		return nil, err
	}
	info, err := spool.Stat()
	if err != nil {
		return nil, err
	}
	return result, errors.Join(checkResult(result, info.Size(), j.order.MaxOutputs), context.Cause(ctx))
}

func (j *job) setup(inputs *opened, needs []tools.Need) wire.Setup {
	p, order := j.runner.policy, j.order
	order.Tool, order.Options, order.Inputs = j.Tool.Name, j.Options, inputs.inputs
	order.CacheDir, order.FontDirs = p.CacheDir, p.FontDirs
	setup := wire.Setup{Job: &order, Memory: p.Limits.FileMemory, Threads: j.threads}
	if p.Limits.MaxSpool > 0 {
		setup.FileSize = p.Limits.MaxSpool + 4*inputs.size
	}
	for _, c := range p.Converters {
		if c.Path != "" {
			order.Installed = append(order.Installed, c.Name)
		}
	}
	for _, need := range needs {
		order.Needs = append(order.Needs, need.Name)
		if c := p.Converter(need.Name); need.IsConverter() {
			order.Programs = append(order.Programs, wire.Program{Name: c.Name, Path: c.Path, Execute: c.Execute, Read: c.Read, Environment: c.Environment})
			setup.Memory = p.Limits.ConverterMemory
		}
	}
	return setup
}

// maxReports ends a worker that only ever reports progress. An honest one, at twenty a second, takes 14 hours to reach it.
const maxReports = 1_000_000

func (j *job) await(ctx context.Context, worker *child) (*wire.Result, error) {
	for range maxReports {
		switch message, err := worker.receive(ctx); {
		case err != nil:
			return nil, err
		case message.Result != nil:
			return message.Result, nil
		case message.Failure != nil:
			failure := failureOf(message.Failure)
			if i := slices.IndexFunc(j.sources, func(s *source) bool { return s.name == message.Failure.Input }); i >= 0 {
				failure.Input = j.sources[i].label
			}
			return nil, failure
		case message.Progress != nil:
			j.progress(checkProgress(*message.Progress))
		default:
			return nil, errLie("is not understood")
		}
	}
	return nil, errLie("never ends")
}
