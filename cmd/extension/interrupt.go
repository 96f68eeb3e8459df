//go:build duckdb_use_static_lib

package main

// #include "host.h"
import "C"

import (
	"context"
	"time"
)

// watchHost ends a call's context when its query is interrupted. DuckDB itself looks only between
// chunks, and a chunk of abstracts takes many seconds. It must run on the thread that DuckDB called.
func watchHost(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	watch, stopped := C.lamella_current_watch(), make(chan struct{})
	go func() {
		defer close(stopped)
		for poll := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-poll:
				if C.lamella_interrupted(watch) {
					cancel()
				}
			}
		}
	}()
	return ctx, func() {
		cancel()
		<-stopped
	}
}
