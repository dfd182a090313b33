package wasmcodec

import (
	"github.com/glovebox-mcp/glovebox/tools"
)

var hevcDecoder codec

// HEVCDecoder is the need of [DecodeHEVC].
func HEVCDecoder() tools.Need { return hevcDecoder.need("heic-decoder", heifModule) }
