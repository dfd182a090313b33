package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A Result is the result of a tools/call.
type Result struct {
	IsError bool
	Content []struct {
		Type, Text, URI, Name string
		Data                  []byte
	}
	// Structured is the whole of structuredContent. Body holds the fields that file tools share.
	Structured json.RawMessage `json:"structuredContent"`
	Body       `json:"-"`

	t testing.TB
}

// Body is a file tool's structuredContent.
type Body struct {
	Outputs []struct {
		Path, MIME string
		Bytes      int64
		Meta       json.RawMessage
	}
	Warnings   []string
	Text       string
	NextOffset int
	Data       json.RawMessage
}

// Begin starts a tools/call that asks for progress, and returns its id. arguments is a JSON object.
func (s *Server) Begin(name, arguments string) int {
	return s.Post("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s,"_meta":{"progressToken":"p"}}`, name, cmp.Or(arguments, "{}")))
}

// Finish waits for a call that was begun.
func (s *Server) Finish(id int) Result {
	s.t.Helper()
	reply := s.Reply(id)
	if reply.Error != nil {
		s.t.Fatalf("tools/call: %+v", *reply.Error)
	}
	result := Decode[Result](s.t, reply.Result)
	if result.t = s.t; result.Structured != nil {
		result.Body = Decode[Body](s.t, result.Structured)
	}
	return result
}

// Call calls a tool by name. arguments is a JSON object.
func (s *Server) Call(name, arguments string) Result {
	s.t.Helper()
	return s.Finish(s.Post("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, cmp.Or(arguments, "{}"))))
}

// Try runs a tool through run-tool. options is a JSON object, or "".
func (s *Server) Try(tool, options string, inputs ...string) Result {
	s.t.Helper()
	return s.Call("run-tool", fmt.Sprintf(`{"tool":%q,"inputs":%s,"options":%s}`, tool, JSON(inputs), cmp.Or(options, "{}")))
}

// Run is Try for a call that must succeed.
func (s *Server) Run(tool, options string, inputs ...string) Result {
	s.t.Helper()
	return s.Try(tool, options, inputs...).OK()
}

// OK ends the test unless the call succeeded.
func (r Result) OK() Result {
	r.t.Helper()
	if r.IsError {
		r.t.Fatalf("the call failed: %s", r.Prose())
	}
	return r
}

// Fails checks that the call failed with a code, and that its message has all the words.
func (r Result) Fails(code string, words ...string) {
	r.t.Helper()
	prose := r.Prose()
	if !r.IsError || !strings.HasPrefix(prose, code+": ") || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(prose, w) }) {
		r.t.Errorf("want a failure %s with %q; got isError %t: %.600s", code, words, r.IsError, prose)
	}
}

// Warns checks that some warning has the words.
func (r Result) Warns(words string) Result {
	r.t.Helper()
	if !slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, words) }) {
		r.t.Errorf("want a warning with %q; got %q", words, r.Warnings)
	}
	return r
}

// File returns the path of the only result.
func (r Result) File() string {
	r.t.Helper()
	if len(r.Outputs) != 1 {
		r.t.Fatalf("want one file, got %d: %.600s", len(r.Outputs), r.Prose())
	}
	return r.Outputs[0].Path
}

// Prose joins the text blocks.
func (r Result) Prose() string {
	var blocks []string
	for _, block := range r.Content {
		if block.Type == "text" {
			blocks = append(blocks, block.Text)
		}
	}
	return strings.Join(blocks, "\n")
}

// Unwrapped returns the structured text without its wrapping.
func (r Result) Unwrapped() string {
	r.t.Helper()
	return Unwrap(r.t, r.Text)
}

// Unwrap returns what lies between the first pair of file-content tags.
func Unwrap(t testing.TB, text string) string {
	t.Helper()
	tag := regexp.MustCompile(`\n<(file-content-[0-9a-f]{12})>\n`).FindStringSubmatch(text)
	if tag == nil {
		t.Fatalf("no wrapped text in %.300q", text)
	}
	_, rest, _ := strings.Cut(text, tag[0])
	body, _, closed := strings.Cut(rest, "\n</"+tag[1]+">")
	if !closed {
		t.Fatalf("%s is never closed", tag[1])
	}
	return body
}

// AwaitStage waits until a call that was begun reports a stage.
func (s *Server) AwaitStage(stage string) {
	s.t.Helper()
	s.Await(func(m Message) bool {
		return m.Method == "notifications/progress" && strings.Contains(string(m.Params), fmt.Sprintf(`"message":%q`, stage))
	})
}

// Listed returns the names that tools/list gives, in order.
func (s *Server) Listed() (names []string) {
	s.t.Helper()
	for _, tool := range Decode[struct{ Tools []struct{ Name string } }](s.t, s.Request("tools/list", "")).Tools {
		names = append(names, tool.Name)
	}
	return names
}
