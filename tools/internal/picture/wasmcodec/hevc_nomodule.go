//go:build noheic

package wasmcodec

var heifModule []byte

const hevcLinked = false
