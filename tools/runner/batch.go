package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

const (
	// maxBatch bounds the inputs of one MCP call to a tool that runs on each.
	maxBatch = 50
	// maxParallel bounds the runs of one call that work at once, each with its own memory limit.
	maxParallel = 4
)

// A batch is the state of one call.
type batch struct {
	Call
	runner  *Runner
	sources []*source
	outbox  *fsguard.Outbox
	// notes and warnings concern the whole call. The first outcome carries them.
	notes, warnings []string

	mu      sync.Mutex
	held    []*os.File
	written int
	overall float64
}

// prepare makes every check that needs no worker.
func (b *batch) prepare() error {
	if err := b.runner.Check(b.Steps); err != nil {
		return err
	}
	first := b.Steps[0].Tool
	switch n := len(b.Inputs); {
	case n == 0:
		return tools.Errorf(tools.InvalidOptions, "inputs: %s needs at least one file", first.Name)
	case first.Inputs.Together():
		if err := checkCount(first, n); err != nil {
			return err
		}
	case n > maxBatch && !b.runner.policy.Open:
		return tools.Errorf(tools.InvalidOptions, "inputs: one call takes at most %d files, not %d", maxBatch, n).WithHint("Make several calls.")
	}
	var origins []fsguard.File
	for _, given := range b.Inputs {
		at := len(b.sources)
		if err := b.gather(given, first); err != nil && (first.Inputs.Together() || len(b.Steps) > 1) {
			return blame(b.sources[at], err)
		} else if b.sources[at].err = err; err == nil {
			origins = append(origins, b.sources[at].origin)
		}
	}
	if len(origins) == 0 {
		return nil
	}
	return b.aim(origins)
}

func checkCount(tool *tools.Tool, n int) error {
	switch in := tool.Inputs; {
	case !in.Together() || n >= in.Min && n <= in.Max:
		return nil
	case in.Min == in.Max:
		return tools.Errorf(tools.InvalidOptions, "inputs: %s takes exactly %d files, not %d", tool.Name, in.Min, n)
	default:
		return tools.Errorf(tools.InvalidOptions, "inputs: %s takes %d to %d files, not %d", tool.Name, in.Min, in.Max, n)
	}
}

// aim checks the destination before any work is done.
func (b *batch) aim(origins []fsguard.File) (err error) {
	if b.outbox, err = b.Guard.Outbox(b.Output, origins); err != nil {
		return err
	}
	if len(b.Steps) > 1 && b.writes(b.last().Tool) {
		first := b.sources
		if !slices.ContainsFunc(b.Steps, func(step tools.Step) bool { return step.Tool.Inputs.Together() }) {
			first = first[:1]
		}
		_, err = b.place(first)
	}
	return err
}

func (b *batch) last() tools.Step { return b.Steps[len(b.Steps)-1] }

// writes reports whether a tool is sure to leave files behind.
func (b *batch) writes(tool *tools.Tool) bool {
	return b.Sink == nil && (tool.Returns == tools.ReturnsFile || tool.Returns == tools.ReturnsFiles && !tool.MayWrite || b.SaveText)
}

func (b *batch) place(sources []*source) (fsguard.Place, error) {
	origin := sources[0].origin
	if b.Beside != "" && (origin.Path == "" || len(ancestryOf(sources)) > 1) {
		origin = fsguard.File{Path: filepath.Join(b.Beside, sources[0].name)}
	}
	return b.outbox.Place(origin)
}

func (b *batch) lane() *lane {
	var size int64
	for _, s := range b.sources {
		size += s.file.Size
	}
	if tool := b.Steps[0].Tool; len(b.Steps) == 1 && tool.Light && (size <= lightBytes || tool.Skims) {
		return b.runner.light
	}
	return b.runner.heavy
}

func (b *batch) run(ctx context.Context) ([]Outcome, error) {
	for i := range len(b.Steps) - 1 {
		if err := b.advance(ctx, i); err != nil {
			return nil, err
		}
	}
	last := len(b.Steps) - 1
	jobs := b.jobs(last)
	if len(jobs) > 1 && b.outbox != nil && (b.outbox.FileName() != "" && b.writes(b.last().Tool) || b.Sink != nil && b.last().Tool.Returns != tools.ReturnsText) {
		return nil, tools.Errorf(tools.InvalidOptions, "output names one file, but there are %d inputs", len(jobs)).WithHint("Name a folder, ending in a slash.")
	}
	outcomes := make([]Outcome, len(jobs))
	b.each(jobs, func(i int, j *job) {
		outcome := &outcomes[i]
		if i == 0 {
			outcome.Notes, outcome.Warnings = b.notes, b.warnings
		}
		if err := b.finish(ctx, j, outcome); err != nil {
			outcome.Err = inStep(b.Steps, last, j.blame(err))
		}
		if b.Finished != nil {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.Finished(*outcome)
		}
	})
	return outcomes, nil
}

// jobs divides the current sources among the runs of a step.
func (b *batch) jobs(index int) []*job {
	step, size := b.Steps[index], 1
	if step.Tool.Inputs.Together() {
		size = len(b.sources)
	}
	var jobs []*job
	runs := len(b.sources) / size
	for sources := range slices.Chunk(b.sources, size) {
		j := &job{batch: b, Step: step, sources: sources, order: wire.Job{MaxOutputs: b.maxOutputs(), SaveText: true}}
		j.progress = b.meter(runs, sources[0].label)
		jobs = append(jobs, j)
	}
	return jobs
}

func (b *batch) maxOutputs() int { return cmp.Or(b.runner.policy.Limits.MaxOutputs, math.MaxInt32) }

// each does the jobs of one step, several at once. ffmpeg already uses every core.
func (b *batch) each(jobs []*job, do func(int, *job)) {
	parallel := min(threads(), maxParallel)
	if jobs[0].Tool.Family == tools.Media || b.Sink != nil {
		parallel = 1
	}
	var group errgroup.Group
	group.SetLimit(cmp.Or(b.Parallel, parallel))
	for i, j := range jobs {
		j.threads = threads()
		group.Go(func() error {
			do(i, j)
			return nil
		})
	}
	_ = group.Wait() // each job keeps its own error
}

// meter returns the function that adds one run's progress to the call's. A chain counts each step as one run.
func (b *batch) meter(runs int, input string) func(wire.Progress) {
	weight, reached := 1.0, 0.0
	if len(b.Steps) > 1 {
		weight, runs = 1/float64(runs), len(b.Steps)
	}
	return func(p wire.Progress) {
		b.mu.Lock()
		defer b.mu.Unlock()
		p.Ratio = max(p.Ratio, reached)
		b.overall, reached = min(b.overall+(p.Ratio-reached)*weight, float64(runs)), p.Ratio
		if b.Progress != nil {
			b.Progress(Progress{Runs: runs, Overall: b.overall, Input: input, Stage: p.Stage, Done: p.Done, Total: p.Total, Ratio: p.Ratio})
		}
	}
}

// blame names the input of a job that has only one.
func (j *job) blame(err error) error {
	if len(j.sources) == 1 {
		return blame(j.sources[0], err)
	}
	return err
}

// inStep names the step of a chain at which err arose.
func inStep(steps []tools.Step, index int, err error) *tools.Error {
	failure := tools.AsError(err)
	if len(steps) > 1 {
		failure.Message = fmt.Sprintf("step %d (%s): %s", index+1, steps[index].Tool.Name, failure.Message)
	}
	return failure
}

// hold keeps a spool open until the call ends.
func (b *batch) hold(spool *os.File) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held = append(b.held, spool)
}

func (b *batch) release() {
	for _, spool := range b.held {
		spool.Close()
	}
}
