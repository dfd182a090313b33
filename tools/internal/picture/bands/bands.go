// Package bands shares the rows of a picture among the processor's cores.
package bands

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work on bands of at most size rows that together cover 0..rows.
// A panic in work is raised again in the caller, where the worker can report it.
func Each(rows, size int, work func(from, to int)) {
	var (
		next   atomic.Int64
		failed atomic.Value
		others sync.WaitGroup
		first  sync.Once
	)
	take := func() {
		defer func() {
			if cause := recover(); cause != nil {
				first.Do(func() { failed.Store(cause) })
			}
		}()
		for failed.Load() == nil {
			from := int(next.Add(int64(size))) - size
			if from >= rows {
				return
			}
			work(from, min(from+size, rows))
		}
	}
	for range min(runtime.GOMAXPROCS(0), (rows+size-1)/size) - 1 {
		others.Go(take)
	}
	take()
	others.Wait()
	if cause := failed.Load(); cause != nil {
		panic(cause)
	}
}

// Rows is Each with bands of a size that suits rows of the given width.
func Rows(rows, width int, work func(from, to int)) {
	const pixelsInBand = 128 << 10
	Each(rows, 1+pixelsInBand/max(width, 1), work)
}
