//go:build !amd64 || purego

package jpegcodec

func inverse(dst []byte, stride, size int, b *block, t *transform) {
	inversePortable(dst, stride, size, b, t)
}

func forward(b *block, src []byte, stride int, t *transform) uint64 {
	return forwardPortable(b, src, stride, t)
}

func split(luma, blue, red, pixels []byte) { splitPortable(luma, blue, red, pixels) }
