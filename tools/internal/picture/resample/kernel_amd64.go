//go:build !purego

package resample

import "golang.org/x/sys/cpu"

// The vector code checks no bounds, so each caller first touches the last byte that it will reach.

func blend(dst, src []byte, stride int, weights []int16) {
	if !cpu.X86.HasAVX2 || len(dst) < 32 {
		blendPortable(dst, src, stride, weights)
		return
	}
	_ = src[(len(weights)-1)*stride+len(dst)-1]
	blendAVX2(&dst[0], &src[0], len(dst), stride, &weights[0], len(weights))
}

func convolve(dst, src []byte, channels int, a *axis) {
	width, done := len(a.starts), 0
	_, _ = dst[width*channels-1], src[(int(a.starts[width-1])+a.taps)*channels-1]
	switch {
	case !cpu.X86.HasAVX2:
	case channels == 4:
		done = width
		convolveRGBAAVX2(&dst[0], &src[0], done, &a.starts[0], &a.weights[0], a.taps)
	case width >= 4:
		done = width &^ 3
		convolveGrayAVX2(&dst[0], &src[0], done, &a.starts[0], &a.weights[0], a.taps)
	}
	convolvePortable(dst, src, channels, a, done)
}

//go:noescape
func blendAVX2(dst, src *byte, size, stride int, weights *int16, count int)

//go:noescape
func convolveGrayAVX2(dst, src *byte, width int, starts *int32, weights *int16, taps int)

//go:noescape
func convolveRGBAAVX2(dst, src *byte, width int, starts *int32, weights *int16, taps int)
