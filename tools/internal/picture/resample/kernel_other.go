//go:build !amd64 || purego

package resample

func blend(dst, src []byte, stride int, weights []int16) { blendPortable(dst, src, stride, weights) }

func convolve(dst, src []byte, channels int, a *axis) { convolvePortable(dst, src, channels, a, 0) }
