//go:build !noheic

package wasmcodec

import _ "embed"

// heifModule is under the LGPL. The build tag noheic leaves it out.
//
//go:embed heif/heif.wasm.gz
var heifModule string

const hevcLinked = true
