// Package mcpserver is the protocol: listing, calls, prompts, resources and the shapes of results.
// It parses JSON and nothing else; files and callers' patterns go to workers.
package mcpserver

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/glovebox-mcp/glovebox/cmd/internal/release"
	"github.com/glovebox-mcp/glovebox/cmd/internal/store"
	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// statelessProtocol is the first version with no session: the tool list may not grow, and roots come with each call.
const statelessProtocol = "2026-07-28"

// A Server answers one client.
type Server struct {
	policy  *policy.Policy
	catalog *catalog.Catalog
	runner  *runner.Runner
	guard   *fsguard.Guard
	sdk     *mcp.Server

	audit *auditLog
	usage store.Usage
	roots rootsCache
	jobs  jobList
	pages pageCache
	// hinted is set once a terminal agent has been told of the command line.
	hinted atomic.Bool
	// lifetime ends when the server is told to stop. working counts the calls that may hold a worker.
	lifetime context.Context
	working  sync.WaitGroup

	// listedAtStart are the tools that every client knows of. Not all notice when listed grows.
	listedAtStart map[string]bool
	mu            sync.Mutex
	listed        map[string]bool
}

// New prepares a server. Call it before confinement, which closes the audit file's folder and inherited settings.
func New(p *policy.Policy, c *catalog.Catalog) (*Server, error) {
	s := &Server{policy: p, catalog: c, runner: runner.New(p), guard: fsguard.New(p)}
	if err := CheckOnly(c, p.Only); err != nil {
		return nil, err
	}
	for _, notice := range slices.Concat(p.Notices, p.Unusable) {
		logf("%s", notice)
	}
	var err error
	if p.Memory {
		if s.usage, err = store.LoadUsage(p.SettingsDir); err != nil {
			logf("%v", err)
		}
	}
	s.selectTools()
	s.audit, err = openAudit(p.AuditFile)
	return s, err
}

// CheckOnly refuses a word of --only that selects nothing.
func CheckOnly(c *catalog.Catalog, only []string) error {
	if unknown := c.Unknown(only); len(unknown) > 0 || slices.Contains(only, "lean") {
		return fmt.Errorf("--only: %q is not valid; it takes pdf, image, files, media, text, or the names of tools and utilities", strings.Join(only, ","))
	}
	return nil
}

// UsesConverter returns the test of whether any tool that --only leaves callable can run a converter.
func UsesConverter(c *catalog.Catalog) func(only []string, converter string) bool {
	return func(only []string, converter string) bool {
		return only == nil || slices.ContainsFunc(c.Tools(), func(tool *tools.Tool) bool {
			return callable(only, tool) && slices.ContainsFunc(slices.Concat(tool.Needs, tool.MayNeed), func(need tools.Need) bool { return need.Name == converter })
		})
	}
}

// callable applies --only. A job can always be followed, since only a callable tool can start one.
func callable(only []string, tool *tools.Tool) bool {
	return only == nil || tool.Name == catalog.JobStatus || slices.ContainsFunc(only, func(word string) bool { return word == "all" || catalog.Selects(word, tool) })
}

// Serve answers requests until the input ends and every reply is out, or until ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	s.lifetime = ctx
	s.guard.Sweep()
	for _, folder := range s.guard.Unreachable() {
		logf("%s is allowed, but the kernel keeps it closed; see glovebox doctor", folder)
	}
	s.sdk = mcp.NewServer(&mcp.Implementation{Name: "glovebox", Title: "glovebox", Version: release.Version()}, &mcp.ServerOptions{
		Instructions: s.instructions(),
		Capabilities: &mcp.ServerCapabilities{
			Tools: &mcp.ToolCapabilities{ListChanged: true}, Prompts: &mcp.PromptCapabilities{}, Resources: &mcp.ResourceCapabilities{},
		},
		CompletionHandler:       s.complete,
		InitializedHandler:      func(_ context.Context, req *mcp.InitializedRequest) { s.askForRoots(req.Session) },
		RootsListChangedHandler: func(_ context.Context, req *mcp.RootsListChangedRequest) { s.askForRoots(req.Session) },
	})
	s.sdk.AddReceivingMiddleware(s.intercept)
	s.addPrompts()
	s.addResources()
	err := newStdio(out).serve(ctx, in, s.sdk)
	stop()
	s.awaitWorkers()
	s.runner.Close()
	return err
}

// awaitWorkers gives cancelled calls a moment to remove their scratch folders.
func (s *Server) awaitWorkers() {
	done := make(chan struct{})
	go func() {
		s.working.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(3 * time.Second):
	}
}

// intercept takes over the tools from the SDK, whose list is alphabetical and
// which calls only what is listed. It also keeps a panic from ending the process.
func (s *Server) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				logf("%s: internal error: %v", method, cause)
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "failed: an internal error; please report it as a bug"}
			}
		}()
		if call, isCall := req.(*mcp.CallToolRequest); isCall && call.Params != nil {
			return s.callTool(ctx, call), nil
		}
		result, err = next(ctx, method, req)
		if list, isList := result.(*mcp.ListToolsResult); isList && err == nil {
			list.Tools = s.list()
		}
		return result, err
	}
}

func logf(format string, args ...any) { fmt.Fprintf(os.Stderr, "[glovebox] "+format+"\n", args...) }
