package media

import (
	"testing"

	"github.com/glovebox-mcp/glovebox/tools"
)

func TestTimestamps(t *testing.T) {
	const refused = -1
	for text, want := range map[string]timestamp{
		"75": 75, " 1:15 ": 75, "90:00": 5400, "1:02:15.5": 3735.5, "0:01,25": 1.25, "3s": 3,
		"1:60": refused, "-1": refused, "1.5:00": refused, "1:2:3:4": refused, "1e3": refused, "": refused, "1:": refused, "NaN": refused,
	} {
		var got timestamp
		if err := got.SetOption(tools.Quote(text)); (err != nil) != (want == refused) || err == nil && got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func FuzzTimestamp(f *testing.F) {
	f.Add("1:02:15.5")
	f.Fuzz(func(t *testing.T, text string) {
		var got timestamp
		if got.SetOption(tools.Quote(text)) == nil && (got < 0 || got > maxTimestamp) {
			t.Errorf("%q gave %v", text, got)
		}
	})
}
