package tools

import "testing"

func TestSizes(t *testing.T) {
	for text, want := range map[string]Size{
		"2048": 2048, " 2.5 MB ": 2_500_000, "100KiB": 102_400, "4.35gb": 4_350_000_000, "0.0005kb": 1, "1.9b": 1,
		"": 0, "0": 0, "-1": 0, ".5mb": 0, "5.mb": 0, "1k": 0, "1tb": 0, "1,000": 0, "10001mb": 0, "1e3": 0,
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
}

func FuzzSize(f *testing.F) {
	f.Add("2.5 MiB")
	f.Fuzz(func(t *testing.T, text string) {
		if size, err := ParseSize(text); err == nil && size < 1 {
			t.Errorf("%q gave %d", text, size)
		}
	})
}
