package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

// advance runs a step before the last. Its results stay in their spools, and become the sources.
func (b *batch) advance(ctx context.Context, index int) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	jobs := b.jobs(index)
	products := make([]*product, len(jobs))
	b.each(jobs, func(i int, j *job) {
		var err error
		if products[i], err = j.run(ctx); err != nil {
			cancel(j.blame(err))
			return
		}
		b.hold(products[i].spool)
		j.progress(wire.Progress{Stage: "saving", Ratio: 1})
	})
	if ctx.Err() != nil {
		return inStep(b.Steps, index, context.Cause(ctx))
	}
	b.sources = nil
	for i, p := range products {
		for _, warning := range p.Warnings {
			b.warnings = append(b.warnings, fmt.Sprintf("Step %d (%s): %s", index+1, b.Steps[index].Tool.Name, warning))
		}
		b.sources = append(b.sources, sourcesOf(p, jobs[i].sources)...)
	}
	return b.checkSources(index + 1)
}

func sourcesOf(p *product, inputs []*source) []*source {
	from, ancestry := inputs[0], ancestryOf(inputs)
	file := fsguard.File{Mode: 0o666, ModTime: time.Now()}
	for _, mode := range p.modes {
		file.Mode &= mode
	}
	var sources []*source
	for _, out := range p.Outputs {
		file.Size = out.Size
		sources = append(sources, &source{
			name: path.Base(sentence(out.Name)), label: from.label, file: file, origin: from.origin, ancestry: ancestry,
			held: io.NewSectionReader(p.spool, out.Offset, out.Size),
		})
	}
	if len(sources) == 0 && p.Data != nil {
		file.Size = int64(len(p.Data))
		name := strings.TrimSuffix(from.name, path.Ext(from.name)) + ".json"
		sources = append(sources, &source{name: name, label: from.label, file: file, origin: from.origin, ancestry: ancestry, data: p.Data})
	}
	return sources
}

// checkSources reports why a step cannot take what the one before made.
func (b *batch) checkSources(index int) error {
	tool := b.Steps[index].Tool
	err := checkCount(tool, len(b.sources))
	switch {
	case len(b.sources) == 0:
		err = tools.Errorf(tools.Failed, "the step before gave no result")
	case len(b.sources) > b.maxOutputs():
		err = tools.Errorf(tools.Limit, "the step before gave more than %d files", b.maxOutputs()).WithHint("Raise --max-outputs.")
	}
	for _, s := range b.sources {
		err = cmp.Or(err, b.admit(s, tool))
	}
	if err != nil {
		return inStep(b.Steps, index, err)
	}
	return nil
}
