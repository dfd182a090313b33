package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLine bounds one message from the client. The largest text input, escaped, takes 6 MB.
const maxLine = 32 << 20

// stdio stands in for the SDK's own transport, which ends the connection at the first
// line that it cannot read, and drops the replies in flight when the input ends.
type stdio struct {
	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	pending map[jsonrpc.ID]*awaited
	// unanswered counts the requests that the end of the input must wait for.
	unanswered sync.WaitGroup
	// used is set once the current session has seen a request that fixes its protocol version.
	used    bool
	current *connection
}

// awaited is a request that has no reply yet.
type awaited struct {
	batch     *batch
	cancelled bool
	// endless marks a subscription, which is answered only when the connection ends.
	endless bool
}

// A batch collects the replies to an array of requests.
type batch struct {
	replies [][]byte
	open    int
}

func newStdio(out io.Writer) *stdio { return &stdio{out: out, pending: map[jsonrpc.ID]*awaited{}} }

func (t *stdio) serve(ctx context.Context, in io.Reader, server *mcp.Server) error {
	done := make(chan error, 1)
	go func() {
		err := t.read(ctx, bufio.NewReaderSize(in, 64<<10), server)
		t.unanswered.Wait()
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (t *stdio) read(ctx context.Context, in *bufio.Reader, server *mcp.Server) error {
	for {
		line, whole, err := readLine(in)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		var items []json.RawMessage
		switch {
		case !whole:
			t.writeLine(refusal(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("limit: a message may have at most %d MB; give a large text as a file", maxLine>>20)))
		case len(line) == 0:
		case line[0] == '[' && json.Unmarshal(line, &items) == nil && len(items) > 0:
			b := &batch{open: 1}
			for _, item := range items {
				t.accept(ctx, item, b, server)
			}
			t.settle(b, nil)
		default:
			t.accept(ctx, line, nil, server)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readLine returns the next line, or its beginning if it is too long.
func readLine(in *bufio.Reader) (line []byte, whole bool, err error) {
	for whole, err = true, bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = in.ReadSlice('\n')
		if whole = whole && len(line)+len(part) <= maxLine; whole {
			line = append(line, part...)
		}
	}
	return line, whole, err
}

func (t *stdio) accept(ctx context.Context, raw []byte, b *batch, server *mcp.Server) {
	t.mu.Lock()
	message, err := jsonrpc.DecodeMessage(raw)
	request, _ := message.(*jsonrpc.Request)
	if err == nil && request != nil && request.IsCall() && t.pending[request.ID] != nil {
		err, raw = errors.New("its id is that of a request in progress"), []byte("{}")
	}
	if b != nil && (err != nil || request != nil && request.IsCall()) {
		b.open++
	}
	if err == nil && request != nil {
		t.track(request, b)
	}
	t.mu.Unlock()
	if err != nil {
		code := jsonrpc.CodeInvalidRequest
		if !json.Valid(raw) {
			code = jsonrpc.CodeParseError
		}
		t.settle(b, refusal(raw, code, fmt.Sprintf("the message is not valid JSON-RPC: %.200s", err)))
		return
	}
	// The SDK refuses initialize on a session that has begun, so it gets a new one.
	if t.current == nil || request != nil && request.Method == "initialize" && t.used {
		t.reconnect(ctx, server)
	}
	t.used = t.used || request != nil && request.Method != "ping"
	select {
	case t.current.incoming <- message:
	case <-ctx.Done():
	}
}

func (t *stdio) track(request *jsonrpc.Request, b *batch) {
	var params struct{ RequestID json.RawMessage }
	switch {
	case request.IsCall():
		a := &awaited{batch: b, endless: request.Method == "subscriptions/listen"}
		if t.pending[request.ID] = a; !a.endless {
			t.unanswered.Add(1)
		}
	case request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &params) == nil:
		if a := t.pending[idOf(params.RequestID)]; a != nil {
			a.cancelled = true
		}
	}
}

func idOf(raw json.RawMessage) (id jsonrpc.ID) {
	var number float64
	var text string
	if json.Unmarshal(raw, &number) == nil {
		id, _ = jsonrpc.MakeID(number) // a number or a string is always an id
	} else if json.Unmarshal(raw, &text) == nil {
		id, _ = jsonrpc.MakeID(text)
	}
	return id
}

// refusal is the error reply to a message that cannot be read. It carries the
// message's id if that comes before the fault, so that the client need not wait.
func refusal(raw []byte, code int, message string) []byte {
	id := json.RawMessage("null")
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := decoder.Token(); open == json.Delim('{') {
		for decoder.More() {
			var value json.RawMessage
			if key, err := decoder.Token(); err != nil || decoder.Decode(&value) != nil {
				break
			} else if key == "id" && idOf(value).IsValid() {
				id = value
			}
		}
	}
	quoted, _ := json.Marshal(message) // strings always marshal
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, code, quoted)
}

// settle writes a reply, or holds it until its batch is complete. A nil reply is one that is not sent.
func (t *stdio) settle(b *batch, reply []byte) {
	if b != nil {
		t.mu.Lock()
		if reply != nil {
			b.replies = append(b.replies, reply)
		}
		if b.open, reply = b.open-1, nil; b.open == 0 && len(b.replies) > 0 {
			reply = fmt.Appendf(nil, "[%s]", bytes.Join(b.replies, []byte(",")))
		}
		t.mu.Unlock()
	}
	if reply != nil {
		t.writeLine(reply)
	}
}

func (t *stdio) writeLine(line []byte) {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, _ = t.out.Write(append(line, '\n')) // a client that has gone also ends the input
}

func (t *stdio) reconnect(ctx context.Context, server *mcp.Server) {
	if old := t.current; old != nil {
		go func() { _ = old.session.Close() }() // it waits for its replies, and has no other way to fail
	}
	t.current, t.used = &connection{stdio: t, incoming: make(chan jsonrpc.Message), closed: make(chan struct{})}, false
	t.current.session, _ = server.Connect(ctx, t.current, nil) // only the transport could fail, and it does not
}

// A connection is one SDK session's view of the streams.
type connection struct {
	*stdio
	session  *mcp.ServerSession
	incoming chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (*connection) SessionID() string { return "" }

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-c.incoming:
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	}
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := encodeMessage(message)
	a := &awaited{endless: true}
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		c.mu.Lock()
		if known := c.pending[response.ID]; known != nil {
			a = known
			delete(c.pending, response.ID)
		}
		c.mu.Unlock()
	}
	if a.cancelled {
		line = nil
	}
	if c.settle(a.batch, line); !a.endless {
		c.unanswered.Done()
	}
	return err
}

// encodeMessage spares a result, which is already compact JSON, one more pass through the encoder.
func encodeMessage(message jsonrpc.Message) ([]byte, error) {
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse || response.Error != nil || len(response.Result) == 0 {
		return jsonrpc.EncodeMessage(message)
	}
	id, err := json.Marshal(response.ID.Raw())
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, response.Result), err
}

func (c *connection) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}
