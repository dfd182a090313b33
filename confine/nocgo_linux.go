//go:build !cgo

package confine

const usesCgo = false
