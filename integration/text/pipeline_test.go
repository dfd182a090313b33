package text_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

const (
	upper   = `{"utilityId":"case","params":{"mode":"upper"}}`
	reverse = `{"utilityId":"reverse"}`
)

func pipe(t *testing.T, s *h.Server, input, steps, more string) reply {
	t.Helper()
	return replyOf(t, s.Call("run_pipeline", fmt.Sprintf(`{"input":%s,"steps":[%s]%s}`, h.JSON(input), steps, more)))
}

func branch(merge string) string {
	return `{"type":"branch","branches":[[` + upper + `],[]],"merge":` + merge + `}`
}

func each(split, more, steps string) string {
	return `{"id":"all","type":"each","split":` + split + more + `,"steps":[` + steps + `]}`
}

func failing(policy string) string {
	return `{"id":"x","utilityId":"json_minify","onError":"` + policy + `"}`
}

// Each case also goes through a share link, which must behave the same.
func TestEngine(t *testing.T) {
	s := h.Start(t)
	lines := `{"mode":"lines"}`
	for _, c := range []struct{ input, steps, want string }{
		{"a\nb", branch(`{}`), "A\nB\na\nb"},
		{"a\nb", branch(`{"mode":"zip","separator":","}`), "A,a,B,b"},
		{"a", branch(`{"mode":"json"}`) + `,{"utilityId":"json_minify"}`, `["A","a"]`},
		{"a", branch(`{"mode":"pick","index":1}`), "a"},
		{"a", branch(`{"mode":"pick","index":2}`), "a map[step1:branch 3 does not exist (there are 2)]"},
		{"ab\r\n\ncd\n", each(lines, "", reverse), "ba\r\n\ndc\n"},
		{"a;;b", each(`{"mode":"delimiter","separator":";"}`, `,"skipEmpty":false`, `{"utilityId":"length"}`), "1;0;1"},
		{`[12,120,"ab",98765432109876543211]`, each(`{"mode":"json-array"}`, "", reverse) + `,{"utilityId":"json_minify"}`, `[21,"021","ba",11234567890123456789]`},
		{`{"z":"a","y":null}`, each(`{"mode":"json-values"}`, "", upper) + `,{"utilityId":"json_minify"}`, `{"z":"A","y":"NULL"}`},
		{"1", each(`{"mode":"json-array"}`, "", upper), "1 map[all:expected a JSON array, got a number]"},
		{"a", `{"utilityId":"case","params":{"mode":"upper"},"condition":{"kind":"regex","pattern":"^A","flags":"gii","negate":true}}`, "a map[step1:condition]"},
		{"", `{"utilityId":"length","condition":{"kind":"nonEmpty"}},{"utilityId":"length","enabled":false}`, " map[step1:condition step2:disabled]"},
		{"a", `{"utilityId":"length","condition":{"kind":"type","type":"string"}}`, "1"},
	} {
		direct := pipe(t, s, c.input, c.steps, `,"makeShare":true`)
		for _, r := range []reply{direct, pipe(t, s, c.input, "", `,"share":"https://example.com/`+direct.Share+`"`)} {
			if got := strings.ReplaceAll(fmt.Sprint(r.Output, " ", r.Errors, r.Skipped), " map[]", ""); got != c.want || r.Warnings != nil {
				t.Errorf("%s:\n got %q, with %q\nwant %q", c.steps, got, r.Warnings, c.want)
			}
		}
	}
}

func TestErrorPolicies(t *testing.T) {
	s := h.Start(t)
	for steps, want := range map[string]string{
		failing("passthrough") + "," + upper:                            "1\nA\nB false",
		failing("empty") + "," + upper:                                  " false",
		failing("stop") + "," + upper:                                   "1\na\nb true",
		`{"type":"macro","steps":[` + failing("stop") + `]},` + upper:   "1\nA\nB false",
		each(`{"mode":"lines"}`, `,"onError":"empty"`, failing("stop")): "1\n\n false",
		each(`{"mode":"lines"}`, `,"onError":"stop"`, failing("empty")): "1\na\nb true",
	} {
		result := s.Call("run_pipeline", `{"input":"1\na\nb","steps":[`+steps+`]}`)
		firstLine, _, _ := strings.Cut(result.Prose(), "\n")
		if r := replyOf(t, result); fmt.Sprint(r.Output, " ", r.Halted) != want || r.Errors["x"] == "" || !strings.Contains(firstLine, `Step "x" (json_minify) FAILED`) {
			t.Errorf("%s: %s", steps, result.Prose())
		}
	}
	r := pipe(t, s, "1\na\nb", each(`{"mode":"lines"}`, "", failing("stop")), "")
	if !strings.HasPrefix(r.Errors["all"], "2 of 3 lines failed (first: line 2: ") || !strings.HasPrefix(r.Errors["x"], "line 2: ") || r.Items["all"].Failed != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestEveryRepairIsListed(t *testing.T) {
	r := pipe(t, h.Start(t), "a", `{"utility":"trim"},{"type":"brunch"},{"id":"a","utilityId":"trim","onError":"halt","enabled":"no"},`+
		`{"id":"a","utilityId":"case","params":{"mod":"lower"},"condition":{"kind":"regexp"}},{"type":"branch","branches":[[7]],"merge":{"mode":"join"},"lable":"x"}`, "")
	for _, want := range []string{
		"step1: dropped", "step2: dropped", "step3: onError", "step3: enabled", `step4: its id "a"`, "step4: its condition", "did you mean mode?",
		"step5.lane1.1: dropped", "step5.merge: mode", "did you mean label?",
	} {
		if !slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, want) }) {
			t.Errorf("no warning has %q: %q", want, r.Warnings)
		}
	}
}

func TestRefusedPipelines(t *testing.T) {
	s := h.Start(t)
	for arguments, want := range map[string]string{
		`"steps":[` + strings.Repeat(reverse+",", 100) + reverse + `]`: "more than 100 steps",
		`"steps":[{"utilityId":"custom_js","enabled":false}]`:          "refused:",
		`"steps":[{"utilityId":"nosuch"}]`:                             `"stepId":"step1"`,
		`"steps":[{"utilityId":"case","params":{"mode":1}}]`:           "invalid params (by step id)",
		`"steps":[` + reverse + `],"share":"x"`:                        "not both",
		`"share":"#/p/N4Igbi"`:                                         "does not contain a pipeline",
		`"share":" "`:                                                  "steps or share",
	} {
		s.Call("run_pipeline", `{"input":"",`+arguments+`}`).Fails("invalid-options", want)
	}
}

func TestTimeoutNamesTheStep(t *testing.T) {
	cmd := h.Command(t, "/", "mcp")
	cmd.Env = append(cmd.Env, "GLOVEBOX_MCP_TIMEOUT_MS=300")
	s := h.Connect(t, cmd)
	// On a busy machine the server's own deadline can come first, and it knows no step.
	h.Eventually(t, "the worker reports its own timeout", func() bool {
		result := s.Call("run_pipeline", `{"input":"`+strings.Repeat("a", 60)+`!","steps":[`+reverse+`,`+reverse+`,{"utilityId":"trim","condition":{"kind":"regex","pattern":"^(a+)+\\1$"}}]}`)
		result.Fails("timeout")
		return strings.Contains(result.Prose(), `step "step3" (trim)`)
	})
}
