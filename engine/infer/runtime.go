// Package infer runs models: onnxruntime sessions, tokenizers, batching, devices and the worker pool.
package infer

import (
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/lamella-sql/lamella/models"
)

// A Runtime holds what an engine's models share: the worker pool, the device and the built-in vocabularies.
// It is safe for concurrent use.
type Runtime struct {
	// Threads is the size of the worker pool.
	Threads int
	// Device resolves the requested device on its first call.
	Device func() (Device, error)

	findLibrary  func() (string, error)
	workers      *semaphore.Weighted
	vocabularies LoadCache[*Vocabulary]
	nanoseconds  atomic.Int64
}

// NewRuntime loads nothing. findLibrary returns the path of onnxruntime, beside which is any CUDA provider.
func NewRuntime(threads int, requested Device, findLibrary func() (string, error)) *Runtime {
	r := &Runtime{Threads: threads, findLibrary: findLibrary, workers: semaphore.NewWeighted(int64(threads))}
	r.Device = sync.OnceValues(func() (Device, error) { return r.resolveDevice(requested) })
	return r
}

// InferenceTime is the time spent inside onnxruntime, summed over threads.
func (r *Runtime) InferenceTime() time.Duration { return time.Duration(r.nanoseconds.Load()) }

// Clear drops the cached vocabularies.
func (r *Runtime) Clear() { r.vocabularies.Clear() }

// A Bundle is a bundle with the Runtime that loads and runs its graphs.
type Bundle struct {
	*models.Bundle
	Runtime *Runtime
}
