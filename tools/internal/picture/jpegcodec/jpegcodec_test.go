package jpegcodec

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"testing"
)

func photo(width, height int) *image.NRGBA {
	img, random := image.NewNRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	for y := range height {
		for x := range width {
			wave := func(period float64) uint8 { return uint8(120 + 100*math.Sin(float64(x+2*y)/period)) }
			grain := uint8(random.IntN(8))
			img.SetNRGBA(x, y, color.NRGBA{wave(19) + grain, wave(31) + grain, wave(53) + grain, 255})
		}
	}
	return img
}

func standard(t testing.TB, img image.Image, quality int) []byte {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: quality}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// meanError is in levels of 8 bits.
func meanError(a, b image.Image) float64 {
	sum, size := 0.0, a.Bounds().Size()
	for i := range size.X * size.Y {
		r1, g1, b1, _ := a.At(i%size.X, i/size.X).RGBA()
		r2, g2, b2, _ := b.At(i%size.X, i/size.X).RGBA()
		sum += math.Abs(float64(r1)-float64(r2)) + math.Abs(float64(g1)-float64(g2)) + math.Abs(float64(b1)-float64(b2))
	}
	return sum / float64(3*257*size.X*size.Y)
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {7, 9}, {16, 16}, {33, 17}, {701, 523}} {
		colour := photo(size.X, size.Y)
		gray := &image.Gray{Pix: colour.Pix, Stride: colour.Stride, Rect: colour.Rect}
		halved, _ := jpeg.Decode(bytes.NewReader(standard(t, colour, 95)))
		for _, img := range []image.Image{colour, gray, halved} {
			for _, quality := range []int{1, 75, 100} {
				var losses [2]float64
				for i, file := range [][]byte{standard(t, img, quality), Encode(img, quality)} {
					want, err := jpeg.Decode(bytes.NewReader(file))
					got, ourErr := Decode(file, 1)
					if err != nil || ourErr != nil {
						t.Fatalf("%T %v at %d: %v, %v", img, size, quality, err, ourErr)
					}
					if e := meanError(got, want); got.Bounds() != img.Bounds() || e > 0.5 {
						t.Errorf("%T %v at %d: the decoders differ by %.2f", img, size, quality, e)
					}
					losses[i] = meanError(img, want)
				}
				if losses[1] > 1.1*losses[0]+0.7 {
					t.Errorf("%T %v at %d: lost %.2f, against %.2f", img, size, quality, losses[1], losses[0])
				}
			}
		}
	}
}

// printed is rows of random strokes on white.
func printed(width, height int) *image.Gray {
	img, random := image.NewGray(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(3, 4))
	for i := range img.Pix {
		if img.Pix[i] = 240; i/width%24 < 10 && i%width > 40 && random.IntN(4) == 0 {
			img.Pix[i] = uint8(30 + random.IntN(150))
		}
	}
	return img
}

func TestAScanIsSmallerWithNoMoreError(t *testing.T) {
	page := printed(603, 801)
	for _, quality := range []int{30, 60, 75} {
		var sizes, losses [2]float64
		for i, file := range [][]byte{standard(t, page, quality), EncodeScan(page, quality)} {
			decoded, err := jpeg.Decode(bytes.NewReader(file))
			if err != nil {
				t.Fatal(err)
			}
			sizes[i], losses[i] = float64(len(file)), meanError(page, decoded)
		}
		if usual := float64(len(Encode(page, quality))); sizes[1] > 0.97*usual || losses[1] > 1.1*losses[0] {
			t.Errorf("at %d: %v bytes against %v, and losses of %v", quality, sizes[1], usual, losses)
		}
	}
	if img := photo(301, 203); !bytes.Equal(EncodeScan(img, 75), Encode(img, 75)) {
		t.Error("a photograph was treated as print")
	}
	for _, size := range []image.Point{{1, 1}, {9, 300}, {300, 9}} {
		if _, err := jpeg.Decode(bytes.NewReader(EncodeScan(printed(size.X, size.Y), 75))); err != nil {
			t.Error(size, err)
		}
	}
}

func TestReducedScaleIsTheMeanOfFullScale(t *testing.T) {
	file := standard(t, photo(96, 64), 90)
	whole, _ := jpeg.Decode(bytes.NewReader(file))
	for _, shrink := range []int{2, 4, 8} {
		small, err := Decode(file, shrink)
		if err != nil {
			t.Fatal(err)
		}
		for i := range 96 * 64 / (shrink * shrink) {
			x, y, sum := i%(96/shrink), i/(96/shrink), 0.0
			for j := range shrink * shrink {
				sum += float64(whole.(*image.YCbCr).YCbCrAt(x*shrink+j%shrink, y*shrink+j/shrink).Y)
			}
			if got := small.(*image.YCbCr).YCbCrAt(x, y).Y; math.Abs(float64(got)-sum/float64(shrink*shrink)) > 1.5 {
				t.Fatalf("shrunk by %d, pixel %d, %d is %d", shrink, x, y, got)
			}
		}
	}
}

func TestOnlyTheEndMarkMayBeMissing(t *testing.T) {
	file := Encode(photo(40, 40), 80)
	for size := range file {
		if _, err := Decode(file[:size], 1); (err == nil) != (size >= len(file)-2) {
			t.Errorf("%d of %d bytes: %v", size, len(file), err)
		}
	}
}

func TestVectorCodeAgreesWithPortableCode(t *testing.T) {
	pixels, steps := photo(67, 1).Pix, stepsFor(90)[0]
	var got, want [3][67]byte
	split(got[0][:], got[1][:], got[2][:], pixels)
	if splitPortable(want[0][:], want[1][:], want[2][:], pixels); got != want {
		t.Errorf("split gives %v, want %v", got, want)
	}
	var a, b block
	forward(&a, pixels, 8, newForward(&steps))
	forwardPortable(&b, pixels, 8, newForward(&steps))
	for i := range a {
		if max(a[i], b[i])-min(a[i], b[i]) > 1 {
			t.Fatalf("forward gives %v, want %v", a, b)
		}
	}
	b = a
	inverse(got[0][:], 8, 8, &a, newInverse(&steps, 8))
	inversePortable(want[0][:], 8, 8, &b, newInverse(&steps, 8))
	for i, v := range got[0] {
		if max(v, want[0][i])-min(v, want[0][i]) > 1 {
			t.Fatalf("inverse gives %v, want %v", got[0], want[0])
		}
	}
}

func FuzzDecode(f *testing.F) {
	file := Encode(photo(20, 20), 80)
	f.Add(file, uint8(0))
	progressive := bytes.Replace(Encode(image.NewGray(image.Rect(0, 0, 9, 9)), 80), []byte{0xff, baselineFrame}, []byte{0xff, progressiveFrame}, 1)
	f.Add(bytes.Replace(progressive, []byte{0, 63, 0}, []byte{1, 63, 0x10}, 1), uint8(1))
	f.Fuzz(func(t *testing.T, file []byte, scale uint8) {
		for i := range len(file) - 8 {
			if file[i] == 0xff && file[i+1]&0xfc == 0xc0 && file[i+5]|file[i+7] > 1 {
				t.Skip("large pictures only slow the search")
			}
		}
		if img, err := Decode(file, 1<<(scale%4)); err == nil {
			img.At(img.Bounds().Dx()-1, img.Bounds().Dy()-1)
		}
	})
}

func BenchmarkCodec(b *testing.B) {
	img := photo(2000, 1500)
	file := standard(b, img, 90)
	for name, work := range map[string]func(){
		"decode": func() { _, _ = Decode(file, 1) }, "decode, standard": func() { _, _ = jpeg.Decode(bytes.NewReader(file)) },
		"encode": func() { Encode(img, 85) }, "encode, standard": func() { standard(b, (*image.RGBA)(img), 85) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
