package resample

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestVectorCodeAgreesWithPortableCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		src := Plane{Width: 1 + random.IntN(150), Height: 1 + random.IntN(40), Channels: 1 + 3*random.IntN(2)}
		src.Stride = src.Width * src.Channels
		for range src.Stride * src.Height {
			src.Pix = append(src.Pix, byte(random.Uint32()))
		}
		width, height := 1+random.IntN(150), 1+random.IntN(40)
		s := New(width, height, float64(src.Width), float64(src.Height), Lanczos)
		got, want, blended := make([]byte, width*src.Channels), make([]byte, width*src.Channels), make([]byte, src.Stride)
		for y := range height {
			s.Rows().Scale(got, src, y)
			blendPortable(blended, src.Pix[int(s.down.starts[y])*src.Stride:], src.Stride, s.down.weights[y*s.down.taps:][:s.down.counts[y]])
			if convolvePortable(want, blended, src.Channels, &s.across, 0); !bytes.Equal(got, want) {
				t.Fatalf("%d x %d x %d to %d x %d: row %d differs", src.Width, src.Height, src.Channels, width, height, y)
			}
		}
	}
}

func TestAPlainPictureStaysPlain(t *testing.T) {
	for _, width := range []int{1, 3, 999, 60_000} {
		src := Plane{bytes.Repeat([]byte{201}, 2*width), width, width, 2, 1}
		dst := Plane{make([]byte, 15), 5, 5, 3, 1}
		if New(5, 3, float64(width), 2, Lanczos).Scale(dst, src); bytes.Count(dst.Pix, []byte{201}) != 15 {
			t.Errorf("from width %d: %v", width, dst.Pix)
		}
	}
}
