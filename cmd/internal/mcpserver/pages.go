package mcpserver

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// pageLifetime is how long a document's text stays in memory after a page of it was asked for.
const pageLifetime = 10 * time.Minute

// pageCache keeps the last long result, so that its next page does not repeat the work.
type pageCache struct {
	mu       sync.Mutex
	key      string
	outcomes []runner.Outcome
	expiry   *time.Timer
}

// pageKey identifies a call and the present state of its inputs. It is "" if any of them cannot be reached.
func pageKey(job runner.Call) string {
	sum := sha256.New()
	for _, step := range job.Steps {
		fmt.Fprintln(sum, step.Tool.Name, compact(step.Options), job.Output)
	}
	for _, input := range job.Inputs {
		file, err := job.Guard.Locate(input)
		if err != nil || file.Mode.IsDir() {
			return ""
		}
		fmt.Fprintf(sum, "%q %d %d\n", file.Path, file.Size, file.ModTime.UnixNano())
	}
	return string(sum.Sum(nil))
}

// get returns nil for a first page, which is always made afresh.
func (c *pageCache) get(key string, offset int) []runner.Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	if key == "" || key != c.key || offset == 0 {
		return nil
	}
	return c.outcomes
}

func (c *pageCache) put(key string, outcomes []runner.Outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.key, c.outcomes = key, outcomes; c.expiry != nil {
		c.expiry.Stop()
	}
	if outcomes != nil {
		c.expiry = time.AfterFunc(pageLifetime, func() { c.put("", nil) })
	}
}
