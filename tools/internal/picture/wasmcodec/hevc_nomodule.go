//go:build noheic

package wasmcodec

const heifModule, hevcLinked = "", false
