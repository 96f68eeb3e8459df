package infer

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

type workerKey struct{}

// ParallelFor calls task(0) to task(n-1) on the pool, and returns the first error or panic once
// all that started have ended. A task may call ParallelFor with the context that it was given:
// that work goes to idle workers, or else runs on the calling goroutine.
func (r *Runtime) ParallelFor(ctx context.Context, n int, task func(ctx context.Context, i int) error) error {
	pool := r.workers
	nested := ctx.Value(workerKey{}) == r
	group, taskCtx := errgroup.WithContext(context.WithValue(ctx, workerKey{}, r))
	run := func(i int) (err error) {
		defer Recover(&err)
		return task(taskCtx, i)
	}
	for i := 0; i < n && taskCtx.Err() == nil; i++ {
		if nested && (i == n-1 || !pool.TryAcquire(1)) {
			if err := run(i); err != nil {
				group.Go(func() error { return err })
				break
			}
		} else if nested || pool.Acquire(taskCtx, 1) == nil {
			group.Go(func() error {
				defer pool.Release(1)
				return run(i)
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// Recover, when deferred, turns a panic into an error. Only the runtime's own messages are
// kept, since any other could quote a document.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("internal error, please report it: %w", cause)
	default:
		*err = fmt.Errorf("internal error, please report it: panic of type %T", cause)
	}
}
