package worker

import (
	"os"
	"time"

	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/internal/textjob"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

// serveText answers text calls, one at a time, until the server closes the pipe.
func serveText(server *link, setup wire.Setup, c *catalog.Catalog) error {
	if err := seal(setup, nil); err != nil {
		return err
	}
	for {
		var call wire.TextCall
		if receive(server, &call) != nil {
			return nil //nolint:nilerr // the end of the pipe is the order to stop
		}
		if reply, err := answer(server, call, c); err != nil {
			server.fail(err)
		} else {
			server.send(wire.Message{Text: &reply})
		}
	}
}

// answer runs one call. A computation cannot be interrupted, so on a timeout the
// worker says which step was running and exits; the server kills one that does not.
func answer(server *link, call wire.TextCall, c *catalog.Catalog) (reply wire.TextReply, err error) {
	var running textjob.Running
	timer := time.AfterFunc(call.Timeout, func() {
		server.fail(tools.Errorf(tools.Timeout, "timed out after %dms in %s", call.Timeout.Milliseconds(), running.Step()).
			WithHint("Use a smaller input, a simpler pattern or a lower cost."))
		os.Exit(0)
	})
	err = survive(func() (err error) {
		reply, err = textjob.Answer(call, c.Utility, &running)
		return err
	})
	if !timer.Stop() {
		select {} // the timer has replied, and is ending the process
	}
	return reply, err
}
