package media_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

const (
	moving = "-f lavfi -i testsrc2=s=320x180:r=25:d=3"
	tone   = " -f lavfi -i sine=440:d=3"
	h264   = " -c:v libx264 -preset ultrafast -pix_fmt yuv420p"
)

// clip makes a fixture from arguments that are separated by spaces.
func clip(t *testing.T, s *h.Server, name, args string) string {
	t.Helper()
	path := filepath.Join(s.Dir, name)
	h.Program(t, "ffmpeg", append(strings.Fields("-v error -y "+args), "file:"+path)...)
	return path
}

type probed struct {
	Format struct {
		Duration float64 `json:",string"`
		Size     int     `json:",string"`
	}
	Streams []struct {
		Codec         string `json:"codec_name"`
		Pixels        string `json:"pix_fmt"`
		Transfer      string `json:"color_transfer"`
		Frames        int    `json:"nb_read_packets,string"`
		Width, Height int
	}
}

func probe(t *testing.T, path string) probed {
	t.Helper()
	return h.Decode[probed](t, []byte(h.Program(t, "ffprobe", "-v", "error", "-of", "json", "-count_packets", "-show_format", "-show_streams", "file:"+path)))
}

// expect has ffprobe confirm a result's name, its streams, such as "h264:320x180 aac", and its length.
func expect(t *testing.T, path, name, streams string, seconds float64) probed {
	t.Helper()
	p := probe(t, path)
	var got []string
	for _, s := range p.Streams {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s:%dx%d", s.Codec, s.Width, s.Height), ":0x0"))
	}
	if filepath.Base(path) != name || strings.Join(got, " ") != streams || math.Abs(p.Format.Duration-seconds) > 0.2 {
		t.Errorf("got %s, %q, %v s; want %s, %q, %v s", filepath.Base(path), got, p.Format.Duration, name, streams, seconds)
	}
	return p
}

// colourAt returns the displayed colour of the first frame, at fractions of its width and height.
func colourAt(t *testing.T, path string, x, y float64) []byte {
	t.Helper()
	return []byte(h.Program(t, "ffmpeg", "-v", "error", "-i", "file:"+path, "-frames:v", "1", "-vf", fmt.Sprintf("format=rgb24,crop=1:1:iw*%g:ih*%g", x, y), "-f", "rawvideo", "-"))
}

func near(got []byte, want [3]int, tolerance int) bool {
	for i, channel := range got {
		if difference := int(channel) - want[i]; difference > tolerance || difference < -tolerance {
			return false
		}
	}
	return len(got) == 3
}

// packets returns a digest of a file's video packets, which is the same only if they were copied.
func packets(t *testing.T, path string) string {
	t.Helper()
	return h.Program(t, "ffmpeg", "-v", "error", "-i", "file:"+path, "-map", "0:v", "-c", "copy", "-f", "md5", "-")
}
