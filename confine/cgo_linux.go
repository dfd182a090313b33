//go:build cgo

package confine

const usesCgo = true
