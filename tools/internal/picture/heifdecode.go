package picture

import (
	"image"

	"github.com/glovebox-mcp/glovebox/tools"
)

func (f *File) decodeHEIF(*tools.Job) (image.Image, error) { return nil, f.unsupported("no decoder") }
