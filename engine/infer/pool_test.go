package infer

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

// Each task blocks until it is released, and synctest.Wait returns once no further task can start.
func TestTasksFillThePoolAndNeverExceedIt(t *testing.T) {
	const workerCount = 4
	for _, shape := range []struct{ outer, inner int }{{20, 1}, {1, 20}, {2, 10}, {20, 5}} {
		synctest.Test(t, func(t *testing.T) {
			pool := NewRuntime(workerCount, CPU, nil)
			var running atomic.Int64
			release, result := make(chan struct{}), make(chan error)
			go func() {
				result <- pool.ParallelFor(t.Context(), shape.outer, func(ctx context.Context, _ int) error {
					return pool.ParallelFor(ctx, shape.inner, func(context.Context, int) error {
						running.Add(1)
						<-release
						running.Add(-1)
						return nil
					})
				})
			}()
			for finished := range shape.outer * shape.inner {
				synctest.Wait()
				if count := running.Load(); count > workerCount || finished == 0 && count != workerCount {
					t.Errorf("%+v: %d tasks run on %d workers after %d finished", shape, count, workerCount, finished)
				}
				release <- struct{}{}
			}
			if err := <-result; err != nil {
				t.Error(err)
			}
		})
	}
}
