package infer

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
)

func TestCancellingTheLoaderDoesNotFailWaiters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache LoadCache[int]
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, err := cache.Get("index", func() (int, error) { <-ctx.Done(); return 0, fmt.Errorf("building: %w", ctx.Err()) })
			if !errors.Is(err, context.Canceled) {
				t.Errorf("the cancelled caller got %v", err)
			}
		}()
		synctest.Wait()
		loadCount := 0
		for range 3 {
			go func() {
				if value, err := cache.Get("index", func() (int, error) { loadCount++; return 7, nil }); value != 7 || err != nil {
					t.Errorf("a waiter got %d, %v", value, err)
				}
			}()
		}
		synctest.Wait()
		cancel()
		synctest.Wait()
		if loadCount != 1 {
			t.Errorf("the waiters loaded %d times, expected 1", loadCount)
		}
	})
}

func TestCancellingAWaiterDoesNotAffectTheLoader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache LoadCache[int]
		release := make(chan int)
		go func() { _, _ = cache.Get("index", func() (int, error) { return <-release, nil }) }()
		synctest.Wait()
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := cache.GetContext(ctx, "index", nil); !errors.Is(err, context.Canceled) {
			t.Errorf("the cancelled waiter got %v", err)
		}
		release <- 7
		if value, err := cache.Get("index", nil); value != 7 || err != nil {
			t.Errorf("got %d, %v", value, err)
		}
	})
}

func TestFailedLoadIsNotCached(t *testing.T) {
	var cache LoadCache[int]
	if _, err := cache.Get("index", func() (int, error) { panic("failure") }); err == nil {
		t.Error("a panic gave no error")
	}
	if value, err := cache.Get("index", func() (int, error) { return 7, nil }); value != 7 || err != nil {
		t.Errorf("got %d, %v", value, err)
	}
}
