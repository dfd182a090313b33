package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/glovebox-mcp/glovebox/tools/runner"
)

const barWidth = 24

// A progressBar is one line on standard error, drawn over and over.
type progressBar struct {
	on    bool
	shown string
}

func (b *progressBar) draw(p runner.Progress) {
	if !b.on || p.Stage == "done" {
		return
	}
	share := p.Overall / float64(p.Runs)
	filled := int(share * barWidth)
	line := fmt.Sprintf("[%s%s] %3.0f%% %s", strings.Repeat("#", filled), strings.Repeat("-", barWidth-filled), 100*share, p.Stage)
	if p.Total > 0 {
		line += fmt.Sprintf(" %d/%d", p.Done, p.Total)
	}
	if line != b.shown {
		fmt.Fprintf(os.Stderr, "\r%-*s", len(b.shown), line)
		b.shown = line
	}
}

func (b *progressBar) clear() {
	if b.shown != "" {
		fmt.Fprintf(os.Stderr, "\r%*s\r", len(b.shown), "")
		b.shown = ""
	}
}
