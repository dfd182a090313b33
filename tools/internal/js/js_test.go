package js

import (
	"math"
	"strings"
	"testing"
)

func TestJSONReprintsAsJavaScriptDoes(t *testing.T) {
	for source, want := range map[string]string{
		`{"b":1,"2":2,"a":3,"1":4,"b":5,"01":6}`:      `{"1":4,"2":2,"b":5,"a":3,"01":6}`,
		`[1.0,-0,1e21,1e-7,0.000001,1e999]`:           `[1,0,1e+21,1e-7,0.000001,null]`,
		`[12345678901234567890123,-9007199254740993]`: `[12345678901234567890123,-9007199254740993]`,
		`"\ud83d\ude00 \ud800 \u0001 \/ <\u2028"`:     "\"😀 \\ud800 \\u0001 / <\u2028\"",
		"\uFEFF [ ] ": `[]`,
	} {
		v, err := Parse(source)
		if err != nil || Compact(v) != want {
			t.Errorf("%s: got %s, %v; want %s", source, Compact(v), err, want)
		}
	}
}

func TestInvalidJSONIsRefused(t *testing.T) {
	for _, source := range []string{"", "[1,]", "{a:1}", "01", "1.", `"\x"`, "\"\n\"", "[1] 2", `"\`, strings.Repeat("[", 2*MaxDepth)} {
		if _, err := Parse(source); err == nil {
			t.Errorf("%.20q parsed", source)
		}
	}
}

func TestLossyReplacesMaximalSubparts(t *testing.T) {
	for in, want := range map[string]string{
		"\xFF\xE2\x82": "\uFFFD\uFFFD", "\xF0\x9F\x98a": "\uFFFDa", "\xED\xA0\x80": "\uFFFD\uFFFD\uFFFD", "\xEF\xBB\xBFa": "a",
	} {
		if got := Lossy([]byte(in)); got != want {
			t.Errorf("%x: got %q, want %q", in, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for in, want := range map[string]float64{" 0x10 ": 16, "": 0, "1e3": 1000, ".5": 0.5, "010": 10} {
		if got := ToNumber(in); got != want {
			t.Errorf("%q: got %v, want %v", in, got, want)
		}
	}
	for _, in := range []string{"1_0", "inf", "1,5", "0x", "-0x1", "e"} {
		if got := ToNumber(in); !math.IsNaN(got) {
			t.Errorf("%q: got %v, want NaN", in, got)
		}
	}
	if got := ToFixed(2.5, 0) + " " + ToFixed(1.005, 2); got != "3 1.00" {
		t.Errorf("ToFixed: got %s", got)
	}
}

func TestReplace(t *testing.T) {
	for _, c := range []struct{ pattern, flags, subject, template, want string }{
		{`(?<y>\d+)-(\d+)`, "g", "é 1-2 3-4", "$2/$<y>/$1$$$3", "é 2/1/1$$3 4/3/3$$3"},
		{`a`, "", "aa", "[$`|$']", "[|a]a"},
		{`x*`, "g", "😀b", "-", "-😀-b-"},
		{`a`, "gy", "aaba", "-", "--ba"},
		{`(?<=a)b`, "gi", "AB", "-", "A-"},
		{`a$`, "g", "a\n", "-", "a\n"},
		{`a$`, "gm", "a\r\na", "-", "-\r\n-"},
		{`a.`, "gs", "a\n", "-", "-"},
		{`a.`, "g", "a\r", "-", "a\r"},
	} {
		re, err := CompileRegexp(c.pattern, c.flags)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := re.Replace(c.subject, c.template); got != c.want || err != nil {
			t.Errorf("/%s/%s: got %q, %v; want %q", c.pattern, c.flags, got, err, c.want)
		}
	}
}
