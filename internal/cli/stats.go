package cli

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/lamella-sql/lamella/engine"
)

// printStats prints the document count, times and peak memory on stderr.
func printStats(e *engine.Engine, startTime time.Time) {
	var usage syscall.Rusage
	// Getrusage fails only for a bad argument.
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	peakBytes := float64(usage.Maxrss)
	// On Linux, Maxrss starts at the size of the parent process.
	if status, err := os.ReadFile("/proc/self/status"); err == nil {
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		_, _ = fmt.Sscan(peak, &peakBytes)
		peakBytes *= 1024
	}
	fmt.Fprintf(os.Stderr, "documents: %d\nelapsed: %.3f s\nprocessor time: %.3f s\ninside onnxruntime: %.3f s\npeak memory: %.0f MB\n",
		e.DocumentsDone(), time.Since(startTime).Seconds(),
		time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds(), e.Runtime.InferenceTime().Seconds(), peakBytes/1e6)
}
