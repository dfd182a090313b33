package media_test

import (
	"bytes"
	"fmt"
	"image/gif"
	"os"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func TestConverter(t *testing.T) {
	s := h.Start(t)
	mov := clip(t, s, "a.mov", moving+tone+h264)
	mp4 := s.Run("mov-to-mp4", "", mov).File()
	expect(t, mp4, "a.mp4", "h264:320x180 aac", 3)
	if content := h.Read(t, mp4); packets(t, mp4) != packets(t, mov) || bytes.Index(content, []byte("moov")) > bytes.Index(content, []byte("mdat")) {
		t.Error("streams that fit were not remuxed into a fast-start file")
	}
	if low := s.Run("video-converter", `{"quality":"low"}`, mov).File(); packets(t, low) == packets(t, mov) {
		t.Error("a lower quality was not encoded")
	}
	avi := clip(t, s, "old.avi", "-f lavfi -i testsrc=s=321x181:d=3"+tone+" -c:v mjpeg -c:a ac3 -ac 6")
	for to, streams := range map[string]string{"mp4": "h264:320x180 aac", "webm": "vp8:320x180 opus", "mkv": "h264:320x180 ac3", "mp3": "mp3", "m4a": "aac", "wav": "pcm_s16le"} {
		expect(t, s.Run("video-converter", `{"to":"`+to+`"}`, avi).File(), "old."+to, streams, 3)
	}
	named := func(options string) h.Result {
		return s.Call("video-converter", fmt.Sprintf(`{"inputs":[%q],"output":%q%s}`, mov, s.Dir+"/named.mkv", options))
	}
	named(`,"to":"webm"`).Fails("invalid-options", ".mkv")
	expect(t, named("").File(), "named.mkv", "h264:320x180 aac", 3)
}

func TestSound(t *testing.T) {
	s := h.Start(t)
	video := clip(t, s, "talk.mp4", moving+tone+h264+" -metadata title=Talk")
	for format, codec := range map[string]string{"mp3": "mp3", "m4a": "aac", "ogg": "opus", "wav": "pcm_s16le", "flac": "flac"} {
		sound := s.Run("video-to-mp3", `{"format":"`+format+`","bitrate":320}`, video).File()
		expect(t, sound, "talk."+format, codec, 3)
		small := s.Run("audio-converter", `{"bitrate":32}`, sound).File()
		if p := probe(t, small); p.Format.Size > 14_000 || p.Streams[0].Codec != "mp3" || !bytes.Contains(h.Read(t, small), []byte("Talk")) {
			t.Errorf("from %s at 32 kbit/s, with its title: %+v", format, p)
		}
		h.Check(t, os.Remove(small))
	}
	s.Try("video-to-mp3", "", clip(t, s, "silent.mp4", moving+h264)).Fails("unsupported-input", "no sound track")
}

func TestTrimAndMute(t *testing.T) {
	s := h.Start(t)
	video := clip(t, s, "a.mkv", "-f lavfi -i color=red:s=64x64:d=1[a];color=blue:s=64x64:d=2[b];[a][b]concat"+tone+h264+" -g 25 -c:a flac")
	exact := s.Run("trim-video", `{"start":"0:01.2","end":99}`, video).File()
	if expect(t, exact, "a-trimmed.mkv", "h264:64x64 opus", 1.8); !near(colourAt(t, exact, 0.5, 0.5), [3]int{0, 0, 255}, 8) {
		t.Error("the clip does not begin at its start")
	}
	expect(t, s.Run("trim-video", `{"end":1,"copy":true}`, video).Warns("keyframe").File(), "a-trimmed (2).mkv", "h264:64x64 flac", 1)
	expect(t, s.Run("trim-video", `{"start":1,"copy":true}`, clip(t, s, "b.flac", tone)).File(), "b-trimmed.flac", "flac", 2)
	expect(t, s.Run("trim-video", `{"start":1}`, clip(t, s, "c.aiff", tone)).File(), "c-trimmed.m4a", "aac", 2)
	s.Try("trim-video", `{"start":2,"end":2}`, video).Fails("invalid-options", "after start")
	s.Try("trim-video", `{"start":"1:00"}`, video).Fails("invalid-options", "only 3")

	muted := s.Run("mute-video", "", video).File()
	if expect(t, muted, "a-muted.mkv", "h264:64x64", 3); packets(t, muted) != packets(t, video) {
		t.Error("the pictures were not copied")
	}
	s.Run("mute-video", "", muted).Warns("no sound")
	expect(t, s.Run("mute-video", "", clip(t, s, "d.wmv", moving+tone+" -c:v wmv2")).Warns("encoded again").File(), "d-muted.mp4", "h264:320x180", 3)
}

func TestCompressor(t *testing.T) {
	s := h.Start(t)
	video := clip(t, s, "a.mp4", "-f lavfi -i testsrc2=s=960x540:r=50:d=3,noise=alls=30:allf=t"+tone+h264+" -crf 30")
	size := probe(t, video).Format.Size
	small := s.Run("video-compressor", `{"quality":"small","resolution":480,"fps":24,"removeAudio":true}`, video).File()
	if p := expect(t, small, "a-compressed.mp4", "h264:854x480", 3); p.Format.Size > size/2 || p.Streams[0].Frames != 72 {
		t.Errorf("from %d bytes: %+v", size, p)
	}
	for _, target := range []int{200_000, 30_000} {
		result := s.Run("video-compressor", fmt.Sprintf(`{"target":%d}`, target), video)
		if p := probe(t, result.File()); p.Format.Size > target || p.Format.Size < target/2 || len(p.Streams) != 2 || !strings.Contains(string(result.Outputs[0].Meta), `"fits":true`) {
			t.Errorf("for %d bytes: %+v", target, p)
		}
	}
	s.Run("video-compressor", `{"target":"2kb"}`, video).Warns("was missed")
	if kept := s.Run("compress-video-to-50mb", "", video).Warns("already within").File(); !bytes.Equal(h.Read(t, kept), h.Read(t, video)) {
		t.Error("a video within its target was changed")
	}
	tiny := clip(t, s, "tiny.webm", "-f lavfi -i color=s=64x64:d=3 -c:v libvpx")
	if got := probe(t, s.Run("video-compressor", `{"quality":"high"}`, tiny).File()).Format.Size; got > probe(t, tiny).Format.Size {
		t.Errorf("a tiny video grew to %d bytes", got)
	}
}

func TestGIF(t *testing.T) {
	s := h.Start(t)
	video := clip(t, s, "a.mp4", moving+tone+h264)
	for loop, repeats := range map[int]int{0: 0, 1: -1, 3: 2} {
		animation, err := gif.DecodeAll(bytes.NewReader(h.Read(t, s.Run("video-to-gif", fmt.Sprintf(`{"start":1,"width":160,"fps":5,"loop":%d}`, loop), video).File())))
		h.Check(t, err)
		if len(animation.Image) != 10 || animation.Config.Width != 160 || animation.Config.Height != 90 || animation.LoopCount != repeats {
			t.Errorf("loop %d: %d frames of %+v, repeated %d times", loop, len(animation.Image), animation.Config.Width, animation.LoopCount)
		}
	}
}

func TestContactSheet(t *testing.T) {
	s := h.Start(t)
	for _, name := range []string{"a.mp4", "b.ts"} {
		video := clip(t, s, name, "-f lavfi -i color=red:s=160x90:d=1[a];color=blue:s=160x90:d=1[b];[a][b]concat"+h264)
		sheet := s.Run("video-contact-sheet", `{"frames":2,"width":360,"format":"png"}`, video).File()
		if p := probe(t, sheet).Streams[0]; p.Width != 360 || p.Height != 122 || !near(colourAt(t, sheet, 0.25, 0.4), [3]int{255, 0, 0}, 8) || !near(colourAt(t, sheet, 0.75, 0.4), [3]int{0, 0, 255}, 8) {
			t.Errorf("%s: the sheet is %+v, %v beside %v", name, p, colourAt(t, sheet, 0.25, 0.4), colourAt(t, sheet, 0.75, 0.4))
		}
	}
	slides := clip(t, s, "slides.mp4", "-f lavfi -i testsrc2=s=160x90:r=1:d=1"+h264)
	if got := s.Run("video-contact-sheet", "", slides).Warns("only 10 frames").Warnings; len(got) != 1 {
		t.Errorf("a video of one frame: %q", got)
	}
}
