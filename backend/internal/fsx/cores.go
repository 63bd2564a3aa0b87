package fsx

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// OnAllCores starts the work for each number below count, in order, until ctx ends.
// It reuses its workers, because a goroutine for each small file spends a tenth of its time growing its stack.
func OnAllCores(ctx context.Context, count int, work func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
