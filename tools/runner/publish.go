package runner

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

// finish runs a job of the last step, and delivers its results.
func (b *batch) finish(ctx context.Context, j *job, outcome *Outcome) error {
	defer j.progress(wire.Progress{Stage: "done", Ratio: 1})
	for _, input := range ancestryOf(j.sources) {
		outcome.Inputs, outcome.BytesIn = append(outcome.Inputs, input.label), outcome.BytesIn+input.file.Size+input.below
	}
	if err := j.sources[0].err; err != nil {
		return err
	}
	place, placeErr := b.place(j.sources)
	if placeErr != nil && b.writes(j.Tool) {
		return placeErr
	}
	j.order.OutputName, j.order.SaveText = b.outbox.FileName(), b.SaveText
	p, err := j.run(ctx)
	if err != nil {
		return err
	}
	defer p.spool.Close()
	outcome.Warnings, outcome.Text, outcome.Data = slices.Concat(outcome.Warnings, p.Warnings), p.Text, p.Data
	switch {
	case len(p.Outputs) == 0:
		return nil
	case !j.Tool.Writes() && !b.SaveText:
		return errLie("has files, which its tool never writes")
	case b.Sink != nil:
		return b.pour(p, outcome)
	case placeErr != nil:
		return placeErr
	}
	if err := b.count(len(p.Outputs)); err != nil {
		return err
	}
	if place.Note != "" {
		outcome.Notes = append(outcome.Notes, place.Note)
	}
	return b.publish(place, p, outcome)
}

func (b *batch) pour(p *product, outcome *Outcome) error {
	if len(p.Outputs) > 1 {
		return tools.Errorf(tools.InvalidOptions, "standard output takes one result, and there are %d", len(p.Outputs)).WithHint("Name a folder with -o.")
	}
	out := p.Outputs[0]
	outcome.Outputs = []Output{{Path: "-", Bytes: out.Size, MIME: out.MIME, Meta: out.Meta}}
	_, err := io.Copy(b.Sink, io.NewSectionReader(p.spool, out.Offset, out.Size))
	return err
}

// count applies the limit on files to the whole call.
func (b *batch) count(files int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.written+files > b.maxOutputs() {
		return tools.Errorf(tools.Limit, "its %d results would take this call past the limit of %d files", files, b.maxOutputs()).
			WithHint("Run it in a call of its own, or raise --max-outputs.")
	}
	b.written += files
	return nil
}

// publish writes a product's files. Where its text links to them, they go first,
// since their names are known only then.
func (b *batch) publish(place fsguard.Place, p *product, outcome *Outcome) error {
	var files, texts []wire.Output
	for _, out := range p.Outputs {
		if out.IsText {
			texts = append(texts, out)
		} else {
			files = append(files, out)
		}
	}
	accompany := p.Text != nil || len(texts) > 0
	items := make([]fsguard.Item, len(files))
	for i, out := range files {
		items[i] = fsguard.Item{Name: out.Name, Content: io.NewSectionReader(p.spool, out.Offset, out.Size), Companion: accompany}
	}
	published, err := b.outbox.Publish(place, p.Folder, items, p.modes)
	record(outcome, files, items, published)
	if err != nil || !accompany {
		return err
	}
	var pairs []string
	for i, out := range files {
		relative, _ := filepath.Rel(place.Folder(), published[i].Path) // a file that was refused has no link
		pairs = append(pairs, wire.Link(out.Index), (&url.URL{Path: filepath.ToSlash(relative)}).EscapedPath())
	}
	links := strings.NewReplacer(pairs...)
	if p.Text != nil {
		outcome.Text = new(links.Replace(*p.Text))
	}
	items = make([]fsguard.Item, len(texts))
	for i, out := range texts {
		items[i] = fsguard.Item{Name: out.Name, Content: io.NewSectionReader(p.spool, out.Offset, out.Size)}
		if len(files) > 0 {
			if items[i].Content, err = relink(items[i].Content, links); err != nil {
				return err
			}
		}
	}
	published, err = b.outbox.Publish(place, "", items, p.modes)
	record(outcome, texts, items, published)
	return err
}

func relink(content *io.SectionReader, links *strings.Replacer) (*io.SectionReader, error) {
	if content.Size() > wire.MaxMessage {
		return nil, tools.Errorf(tools.Limit, "a text with links to files may be at most %d MB", wire.MaxMessage>>20)
	}
	text, err := io.ReadAll(content)
	linked := links.Replace(string(text))
	return io.NewSectionReader(strings.NewReader(linked), 0, int64(len(linked))), err
}

func record(outcome *Outcome, outputs []wire.Output, items []fsguard.Item, published []fsguard.Published) {
	var refusals []string
	for i, result := range published {
		out := outputs[i]
		if result.Path != "" {
			outcome.Outputs = append(outcome.Outputs, Output{result.Path, items[i].Content.Size(), out.MIME, out.Meta, out.Preview})
		} else if result.Refusal != "" {
			refusals = append(refusals, fmt.Sprintf("%q was not written: %s.", out.Name, result.Refusal))
		}
	}
	outcome.Warnings = append(outcome.Warnings, sentences(refusals)...)
}
