package catalog

import (
	"testing"

	"github.com/glovebox-mcp/glovebox/tools"
)

func TestEveryNameFindsItself(t *testing.T) {
	c := New()
	for _, hit := range c.index().hits {
		name := hit.Tool.Name
		if entry, err := c.Lookup(hit.Name); err == nil && entry.Tool.Name == name {
			name = hit.Name
		}
		if got := c.Search(name)[0]; got.Tool.Name != hit.Tool.Name || len(got.Preset) != len(hit.Preset) {
			t.Errorf("%s finds %s", name, got.Name)
		}
	}
}

func TestPresetComesOnlyWhenAskedFor(t *testing.T) {
	c := New()
	for _, test := range []struct{ request, tool, preset string }{
		{"compress this pdf to 200 KB", "compress-pdf", "200kb"},
		{"my pdf is 2 MB, get it under 500kb", "compress-pdf", "500kb"},
		{"my pdf is 2 MB, compress it", "compress-pdf", ""},
		{"compress this pdf to 700kb", "compress-pdf", ""},
		{"make a low-res copy of magazine.pdf for sharing", "compress-pdf", ""},
		{"compress video larger than 50mb to 20mb", "video-compressor", ""},
		{"compress pdf for online application under 150kb", "compress-pdf", ""},
		{"convert pdf to png images", "pdf-to-jpg", "png"},
		{"convert png to webp to save space", "image-converter", "webp"},
		{"convert mp3 to wav audio", "audio-converter", "wav"},
		{"make a png from this jpg", "image-converter", "png"},
		{"mov to mp4 please", "video-converter", "mp4"},
		{"I want to convert mp4 to mov", "video-converter", ""},
		{"mp4 to matroska", "video-converter", ""},
		{"ogg vorbis from wav", "audio-converter", ""},
		{"convert this heic into a jpeg", "image-converter", "jpeg"},
		{"re-save icon.png in jpg format", "image-converter", ""},
		{"my jpg was saved as png, convert it to gif", "image-converter", ""},
	} {
		hit := c.Search(test.request)[0]
		if preset := tools.Scalar(hit.Preset["to"]) + tools.Scalar(hit.Preset["format"]) + tools.Scalar(hit.Preset["target"]); hit.Tool.Name != test.tool || preset != test.preset {
			t.Errorf("%s finds %s", test.request, hit.Name)
		}
	}
	if hits := c.Search("the of qqqq"); len(hits) > 0 {
		t.Errorf("nonsense finds %s", hits[0].Name)
	}
}

func TestToolWithoutWeightsIsFound(t *testing.T) {
	c := New(tools.Tool{
		Name: "sign-pdf", Family: tools.PDF, Summary: "Signs a PDF with a certificate.", Keywords: []string{"digital signature"},
		Inputs: tools.Inputs{Accept: []string{"pdf"}}, Run: tools.Func(func(*tools.Job, struct{}) error { return nil }),
	})
	for request, want := range map[string]string{"sign this pdf with my certificate": "sign-pdf", "shrink this pdf": "compress-pdf"} {
		if hit := c.Search(request)[0]; hit.Tool.Name != want {
			t.Errorf("%s finds %s", request, hit.Name)
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	c := New()
	c.index()
	for b.Loop() {
		c.Search("I scanned each side separately, now I have front.pdf and back.pdf and need them jioned up")
	}
}

func BenchmarkIndex(b *testing.B) {
	c := New()
	for b.Loop() {
		newIndex(c)
	}
}
