package infer

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"
)

// LoadCache keeps one value for each key. The zero value is ready.
type LoadCache[T any] struct{ loads sync.Map }

type loadResult[T any] struct {
	done  chan struct{}
	value T
	err   error
}

// Get returns the value for key, calling load once however many callers wait for it. An error is not
// cached, so that a repaired file loads on the next call. If the context of the caller that is loading ends,
// only that caller gets the error: a waiting caller then runs its own load.
func (l *LoadCache[T]) Get(key string, load func() (T, error)) (T, error) {
	return l.GetContext(context.Background(), key, load)
}

// GetContext is Get, except that it stops waiting for another caller's load when ctx ends.
func (l *LoadCache[T]) GetContext(ctx context.Context, key string, load func() (T, error)) (value T, err error) {
	for {
		stored, exists := l.loads.Load(key)
		if !exists {
			stored, exists = l.loads.LoadOrStore(key, &loadResult[T]{done: make(chan struct{})})
		}
		result := stored.(*loadResult[T])
		if !exists {
			l.runLoad(key, result, load)
			return result.value, result.err
		}
		select {
		case <-ctx.Done():
			return value, ctx.Err()
		case <-result.done:
		}
		if !errors.Is(result.err, context.Canceled) && !errors.Is(result.err, context.DeadlineExceeded) {
			return result.value, result.err
		}
	}
}

func (l *LoadCache[T]) runLoad(key string, result *loadResult[T], load func() (T, error)) {
	defer func() {
		if result.err != nil {
			l.loads.Delete(key)
		}
		close(result.done)
	}()
	defer Recover(&result.err)
	result.value, result.err = load()
}

// RunConcurrently runs each step on its own goroutine, and returns the first error.
func RunConcurrently(steps ...func() error) error {
	var group errgroup.Group
	for _, step := range steps {
		group.Go(func() (err error) {
			defer Recover(&err)
			return step()
		})
	}
	return group.Wait()
}

// Clear drops every value. A load in progress still serves the callers that wait for it.
func (l *LoadCache[T]) Clear() { l.loads.Clear() }
