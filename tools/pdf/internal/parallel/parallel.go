// Package parallel spreads a job's items over the cores without running out of memory.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/glovebox-mcp/glovebox/tools"
)

// budget is the memory that the items in hand may need together. One that needs more runs alone.
const budget = 600 << 20

// Each calls work for each item, and stops at the first error. memory estimates the bytes that an item needs.
func Each[T any](items []T, memory func(T) int64, advance func(done, total int), work func(i int, item T) error) error {
	group, stopped := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	room := semaphore.NewWeighted(budget)
	var done atomic.Int64
	for i, item := range items {
		need := max(0, min(memory(item), budget))
		if room.Acquire(stopped, need) != nil {
			break
		}
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = tools.Errorf(tools.Failed, "the file could not be processed: %v", cause)
				}
				room.Release(need)
				advance(int(done.Add(1)), len(items))
			}()
			return work(i, item)
		})
	}
	return group.Wait()
}
