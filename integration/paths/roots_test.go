package paths_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

func withRoots(t *testing.T, flags ...string) *h.Server {
	t.Helper()
	s := h.Launch(t, h.Command(t, "/", append([]string{"mcp"}, flags...)...))
	s.Initialize("2025-06-18", "test", `{"roots":{"listChanged":true}}`)
	return s
}

func answerRoots(s *h.Server, answer string) {
	question := s.Await(func(m h.Message) bool { return m.Method == "roots/list" })
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, question.ID, answer))
}

func rootsOf(uri string) string { return fmt.Sprintf(`"result":{"roots":[{"uri":%q}]}`, uri) }

func TestRootsNarrowAndNeverWiden(t *testing.T) {
	dir, untouched, outside := h.Folder(t), h.Folder(t), h.Folder(t)
	a, b := h.Write(t, dir, "a/file", "x"), h.Write(t, dir, "b/file", "x")
	s := withRoots(t, "--allow", dir, "--allow", untouched)

	early := s.Begin(read, fmt.Sprintf(`{"inputs":[%q]}`, b)) // sent before the answer
	answerRoots(s, rootsOf("file:///"+strings.TrimPrefix(filepath.ToSlash(filepath.Dir(a)), "/")))
	s.Finish(early).Fails("denied", "--ignore-roots")
	s.Run(read, "", a)
	s.Run(read, "", h.Write(t, untouched, "file", "x"))

	s.Send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	answerRoots(s, rootsOf(filepath.Dir(b)))
	s.Run(read, "", b)
	s.Try(read, "", a).Fails("denied")

	s.Send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	answerRoots(s, rootsOf(outside))
	s.Try(read, "", h.Write(t, outside, "file", "x")).Fails("denied", "outside the allowed folders")
}

func TestRootsFailClosed(t *testing.T) {
	dir := h.Folder(t)
	file := h.Write(t, dir, "file", "x")
	s := withRoots(t, "--allow", dir)
	const refusal = `"error":{"code":-32603,"message":"broken"}`
	answerRoots(s, refusal)
	id := s.Begin(read, fmt.Sprintf(`{"inputs":[%q]}`, file))
	// The call either shares the first question or asks again.
	if next := s.Await(func(m h.Message) bool { return m.Method == "roots/list" || m.Method == "" }); next.Method != "" {
		s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, next.ID, refusal))
		s.Finish(id).Fails("denied", "--ignore-roots")
	} else if !strings.Contains(next.Line, "--ignore-roots") {
		t.Errorf("the call was served: %s", next.Line)
	}
	withRoots(t, "--allow", dir, "--ignore-roots").Run(read, "", file)
}

func TestRootsWithoutASession(t *testing.T) {
	dir := h.Folder(t)
	a, b := h.Write(t, dir, "a/file", "x"), h.Write(t, dir, "b/file", "x")
	s := h.Launch(t, h.Command(t, "/", "mcp", "--allow", dir))
	call := func(path, more string) int {
		return s.Post("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{"inputs":[%q]},%s"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",`+
			`"io.modelcontextprotocol/clientCapabilities":{"roots":{}}}}`, read, path, more))
	}
	if first := s.Reply(call(a, "")).Line; !strings.Contains(first, `"resultType":"input_required"`) || !strings.Contains(first, "roots/list") {
		t.Fatalf("roots were not asked for: %s", first)
	}
	answer := fmt.Sprintf(`"inputResponses":{"roots":{"roots":[{"uri":%q}]}},`, filepath.Dir(a))
	s.Finish(call(a, answer)).OK()
	s.Finish(call(b, answer)).Fails("denied", "roots")
}
