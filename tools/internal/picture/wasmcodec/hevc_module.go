//go:build !noheic

package wasmcodec

import (
	_ "unsafe" // for go:linkname

	_ "github.com/gen2brain/heic" // links the module in
)

// heifModule is under the LGPL. The build tag noheic leaves it out.
//
//go:linkname heifModule github.com/gen2brain/heic.heifWasm
var heifModule []byte

const hevcLinked = true
