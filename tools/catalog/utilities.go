package catalog

import (
	"slices"

	"github.com/glovebox-mcp/glovebox/tools/text"
	"github.com/glovebox-mcp/glovebox/tools/text/analysis"
	"github.com/glovebox-mcp/glovebox/tools/text/ciphers"
	"github.com/glovebox-mcp/glovebox/tools/text/color"
	"github.com/glovebox-mcp/glovebox/tools/text/compression"
	"github.com/glovebox-mcp/glovebox/tools/text/dataformats"
	"github.com/glovebox-mcp/glovebox/tools/text/datetime"
	"github.com/glovebox-mcp/glovebox/tools/text/decoding"
	"github.com/glovebox-mcp/glovebox/tools/text/encoding"
	"github.com/glovebox-mcp/glovebox/tools/text/formatting"
	"github.com/glovebox-mcp/glovebox/tools/text/generators"
	"github.com/glovebox-mcp/glovebox/tools/text/hashing"
	"github.com/glovebox-mcp/glovebox/tools/text/lines"
	"github.com/glovebox-mcp/glovebox/tools/text/numbers"
	"github.com/glovebox-mcp/glovebox/tools/text/stringops"
	"github.com/glovebox-mcp/glovebox/tools/text/urljson"
	"github.com/glovebox-mcp/glovebox/tools/text/webdev"
)

// utilities gathers the categories.
func utilities() []text.Utility {
	return slices.Concat(
		analysis.Utilities(),
		ciphers.Utilities(),
		color.Utilities(),
		compression.Utilities(),
		dataformats.Utilities(),
		datetime.Utilities(),
		decoding.Utilities(),
		encoding.Utilities(),
		formatting.Utilities(),
		generators.Utilities(),
		hashing.Utilities(),
		lines.Utilities(),
		numbers.Utilities(),
		stringops.Utilities(),
		urljson.Utilities(),
		webdev.Utilities(),
	)
}
