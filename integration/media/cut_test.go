package media_test

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

// clockClip makes twelve seconds of grey that tells its own time, with a keyframe every hundred frames.
func clockClip(t *testing.T, s *h.Server, name string, fps float64, filters, args string) string {
	t.Helper()
	return clip(t, s, name, fmt.Sprintf("-f lavfi -i color=s=32x32:r=%g:d=12,geq=16+18*T:128:128%s %s -g 100 -sc_threshold 1000000000 -fps_mode vfr", fps, filters, args))
}

const (
	longTone = "-f lavfi -i sine=440:d=12:r=16000 "
	longGOP  = "-c:v libx264 -x264-params scenecut=0"
)

// expectTimes reads the clock in the first and the last frame that filters leave of a result.
func expectTimes(t *testing.T, path, filters string, first, last float64) {
	t.Helper()
	greys := h.Program(t, "ffmpeg", "-v", "error", "-i", "file:"+path, "-vf", filters+"format=gray,scale=1:1", "-fps_mode", "passthrough", "-f", "rawvideo", "-")
	at := func(i int) float64 { return float64(greys[i]) * 219 / 255 / 18 }
	if math.Abs(at(0)-first) > 0.25 || math.Abs(at(len(greys)-1)-last) > 0.25 {
		t.Errorf("%s shows %.2f s to %.2f s, not %g s to %g s", filepath.Base(path), at(0), at(len(greys)-1), first, last)
	}
}

// expectSheet checks a sheet of two frames, which are asked for at 3 s and 9 s.
func expectSheet(t *testing.T, s *h.Server, video string, left, right float64) {
	t.Helper()
	sheet := s.Run("video-contact-sheet", `{"frames":2,"width":320,"format":"png"}`, video).File()
	expectTimes(t, sheet, "crop=2:2:iw/4:ih/2,", left, left)
	expectTimes(t, sheet, "crop=2:2:iw*3/4:ih/2,", right, right)
}

func TestCutsWithoutAKeyframeIndex(t *testing.T) {
	for _, c := range []struct{ name, args, streams string }{
		{"transport.ts", longTone + longGOP + " -c:a aac", "h264:32x32 aac"},
		{"program.mpg", longTone + "-c:v mpeg2video -q:v 2 -packetsize 256", "h264:32x32 aac"},
		{"bare.mp4", longGOP + " -f h264", "h264:32x32"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := h.Start(t)
			video := clockClip(t, s, c.name, 25, "", c.args)
			trimmed := s.Run("trim-video", `{"start":9,"end":11}`, video)
			expect(t, trimmed.File(), strings.TrimSuffix(c.name, filepath.Ext(c.name))+"-trimmed.mp4", c.streams, 2)
			if expectTimes(t, trimmed.File(), "", 9, 11); len(trimmed.Warnings) > 0 {
				t.Errorf("an undamaged file brought %q", trimmed.Warnings)
			}
			expectTimes(t, s.Run("video-to-gif", `{"start":1,"end":3}`, video).File(), "", 1, 2.9)
			expectSheet(t, s, video, 3, 9)
		})
	}
}

func TestCopyFromATransportStream(t *testing.T) {
	s := h.Start(t)
	copied := s.Run("trim-video", `{"start":9,"end":11,"copy":true}`, clockClip(t, s, "a.ts", 25, "", longTone+longGOP+" -bf 0 -c:a aac")).File()
	expect(t, copied, "a-trimmed.mp4", "h264:32x32 aac", 3)
	expectTimes(t, copied, "", 8, 11)
}

func TestPicturesThatBeginLate(t *testing.T) {
	s := h.Start(t)
	video := clockClip(t, s, "a.ts", 25, ",trim=start=8", "-copyts "+longTone+longGOP+" -c:a aac")
	expect(t, s.Run("trim-video", `{"start":9,"end":11}`, video).File(), "a-trimmed.mp4", "h264:32x32 aac", 2)
	expectTimes(t, s.Run("video-to-gif", `{"start":9,"end":11}`, video).File(), "", 9, 10.9)
}

func TestCutsWithinLongFrames(t *testing.T) {
	s := h.Start(t)
	slides := clockClip(t, s, "slides.mp4", 0.5, "", longTone+longGOP)
	trimmed := s.Run("trim-video", `{"start":2.5,"end":3.8}`, slides).File()
	expect(t, trimmed, "slides-trimmed.mp4", "h264:32x32 aac", 1.3)
	expectTimes(t, trimmed, "", 2, 2)
	expectSheet(t, s, slides, 2, 8)

	// The screen moves for one second in every four.
	screen := clockClip(t, s, "screen.mkv", 25, `,select=lt(mod(t\,4)\,1)`, longGOP)
	trimmed = s.Run("trim-video", `{"start":2,"end":7}`, screen).File()
	expect(t, trimmed, "screen-trimmed.mkv", "h264:32x32", 5)
	expectTimes(t, trimmed, "", 1, 5)
	animation := s.Run("video-to-gif", `{"start":2,"end":7}`, screen).File()
	expect(t, animation, "screen.gif", "gif:32x32", 5)
	expectTimes(t, animation, "", 1, 5)
}

func TestSheetOfAFileCutShort(t *testing.T) {
	s := h.Start(t)
	whole := h.Read(t, clip(t, s, "whole.mkv", "-f lavfi -i testsrc2=s=64x64:d=12"+h264))
	s.Run("video-contact-sheet", `{"frames":2}`, h.Write(t, s.Dir, "half.mkv", whole[:len(whole)/2])).Warns("1 of the 2 frames")
}

func TestLengthThatFFmpegGuesses(t *testing.T) {
	s := h.Start(t)
	const noiseThenSilence = "-f lavfi -i anoisesrc=d=2:seed=1,apad=whole_dur=10 -q:a 2"
	for _, c := range [][4]string{{"a.aac", "", "a-trimmed.m4a", "aac"}, {"b.mp3", " -write_xing 0", "b-trimmed.mp3", "mp3"}} {
		sound := clip(t, s, c[0], noiseThenSilence+c[1])
		expect(t, s.Run("trim-video", `{"start":1}`, sound).File(), c[2], c[3], 9)
		if info := s.Run("file-info", "", sound).Data; !bytes.Contains(info, []byte(`"durationSec":10.0`)) {
			t.Errorf("%s: %s", c[0], info)
		}
	}
}

func TestEmptyTracksBringAWarning(t *testing.T) {
	s := h.Start(t)
	s.Run("trim-video", `{"start":5}`, clockClip(t, s, "a.mp4", 25, ",trim=end=2", longTone+longGOP)).Warns("has no video")
	s.Run("trim-video", `{"start":5}`, clockClip(t, s, "b.mkv", 25, "", tone+" "+longGOP)).Warns("has no sound")
}
