package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"
)

// patience only ends a test that hangs. No test asserts a time.
const patience = 3 * time.Minute

// A Server is a running glovebox mcp, and the connection to it.
type Server struct {
	// Dir is the allowed folder, for a server from [Start].
	Dir string
	Cmd *exec.Cmd
	// Hello is the result of initialize.
	Hello json.RawMessage

	t     testing.TB
	stdin io.WriteCloser
	ended chan struct{}

	mu      sync.Mutex
	changed *sync.Cond
	lastID  int
	inbox   []Message
	stderr  bytes.Buffer
	gone    bool
}

// A Message is one line from the server.
type Message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct {
		Code    int
		Message string
	}
	// Line is the message as it came.
	Line string `json:"-"`
}

// Start starts a confined server that is allowed one new folder, and initialises it.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	dir := Folder(t)
	s := Connect(t, Command(t, "/", append([]string{"mcp", "--allow", dir}, flags...)...))
	s.Dir = dir
	return s
}

// Connect starts a server from any command, and initialises it.
func Connect(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s := Launch(t, cmd)
	s.Initialize("2025-06-18", "test", "{}")
	return s
}

// Launch starts a server and says nothing to it.
func Launch(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s := &Server{Cmd: cmd, t: t, ended: make(chan struct{})}
	s.changed, cmd.Stderr = sync.NewCond(&s.mu), (*stderrOf)(s)
	stdout, err := cmd.StdoutPipe()
	Check(t, err)
	s.stdin, err = cmd.StdinPipe()
	Check(t, err)
	Check(t, cmd.Start())
	go s.listen(stdout)
	t.Cleanup(func() {
		s.stdin.Close()
		select {
		case <-s.ended:
		case <-time.After(2 * time.Second):
			_ = cmd.Process.Kill()
			<-s.ended
		}
	})
	return s
}

type stderrOf Server

func (s *stderrOf) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stderr.Write(p)
}

// Stderr returns what the server has logged so far.
func (s *Server) Stderr() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stderr.String()
}

func (s *Server) listen(stdout io.Reader) {
	defer close(s.ended)
	lines := bufio.NewReaderSize(stdout, 64<<10)
	for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
		message := Message{Line: string(line[:len(line)-1])}
		if err := json.Unmarshal(line, &message); err != nil && !json.Valid(line) {
			s.t.Errorf("the server wrote what is not protocol: %.200s", message.Line)
		}
		s.mu.Lock()
		s.inbox = append(s.inbox, message)
		s.changed.Broadcast()
		s.mu.Unlock()
	}
	_ = s.Cmd.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gone = true
	s.changed.Broadcast()
}

// Initialize makes the handshake. capabilities is a JSON object.
func (s *Server) Initialize(version, client, capabilities string) {
	s.t.Helper()
	s.Hello = s.Request("initialize", fmt.Sprintf(`{"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":%q,"version":"1"}}`, version, capabilities, client))
	s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

// Send writes one line.
func (s *Server) Send(line string) {
	_, _ = io.WriteString(s.stdin, line+"\n") // a server that has gone is reported by whatever waits for it
}

// Close ends the server's input, and returns its exit status.
func (s *Server) Close() int {
	s.stdin.Close()
	<-s.ended
	return s.Cmd.ProcessState.ExitCode()
}

// Await removes and returns the first message that matches, waiting for one if need be.
func (s *Server) Await(matches func(Message) bool) Message {
	s.t.Helper()
	defer time.AfterFunc(patience, func() { _ = s.Cmd.Process.Kill() }).Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		if i := slices.IndexFunc(s.inbox, matches); i >= 0 {
			message := s.inbox[i]
			s.inbox = slices.Delete(s.inbox, i, i+1)
			return message
		}
		if s.gone {
			s.t.Fatalf("the server ended without answering (%v): %s", s.Cmd.ProcessState, &s.stderr)
		}
		s.changed.Wait()
	}
}

// Unread returns the messages that nothing has awaited.
func (s *Server) Unread() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.inbox)
}

// Post sends a request without waiting, and returns its id.
func (s *Server) Post(method, params string) int {
	s.mu.Lock()
	s.lastID++
	id := s.lastID
	s.mu.Unlock()
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, oneLine(params)))
	return id
}

func oneLine(text string) string {
	var line bytes.Buffer
	if err := json.Compact(&line, []byte(cmp.Or(text, "{}"))); err != nil {
		panic(fmt.Sprintf("%v in %.300s", err, text))
	}
	return line.String()
}

// Reply waits for the reply to a request.
func (s *Server) Reply(id int) Message {
	s.t.Helper()
	want := fmt.Sprint(id)
	return s.Await(func(m Message) bool { return m.Method == "" && string(m.ID) == want })
}

// Request returns the result of a request, which must not be refused.
func (s *Server) Request(method, params string) json.RawMessage {
	s.t.Helper()
	reply := s.Reply(s.Post(method, params))
	if reply.Error != nil {
		s.t.Fatalf("%s: %+v", method, *reply.Error)
	}
	return reply.Result
}

// Cancel withdraws a request.
func (s *Server) Cancel(id int) {
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
}
