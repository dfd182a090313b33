//go:build !purego

package jpegcodec

import "golang.org/x/sys/cpu"

// The vector code checks no bounds, so each caller first touches the last byte that it will reach.

func hasVectors() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

// inverse may write eight bytes in each row, whatever the size.
func inverse(dst []byte, stride, size int, b *block, t *transform) {
	if !hasVectors() {
		inversePortable(dst, stride, size, b, t)
		return
	}
	_ = dst[(size-1)*stride+7]
	inverseAVX2(&dst[0], stride, size, b, t)
}

func forward(b *block, src []byte, stride int, t *transform) uint64 {
	if !hasVectors() {
		return forwardPortable(b, src, stride, t)
	}
	_ = src[7*stride+7]
	return forwardAVX2(b, &src[0], stride, t)
}

func split(luma, blue, red, pixels []byte) {
	done := 0
	if len(pixels) >= 32 && hasVectors() {
		done = len(pixels) / 4 &^ 7
		_, _, _ = luma[done-1], blue[done-1], red[done-1]
		splitAVX2(&luma[0], &blue[0], &red[0], &pixels[0], done)
	}
	splitPortable(luma[done:], blue[done:], red[done:], pixels[4*done:])
}

//go:noescape
func inverseAVX2(dst *byte, stride, size int, b *block, t *transform)

//go:noescape
func forwardAVX2(b *block, src *byte, stride int, t *transform) uint64

//go:noescape
func splitAVX2(luma, blue, red, pixels *byte, width int)
