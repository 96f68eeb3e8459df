package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/models"
)

// Config configures an Engine. The zero value of each field is its default.
type Config struct {
	// Home is the lib/lamella directory, with onnxruntime and the built-in models. The default is ../lib/lamella from the executable.
	Home string
	// CacheDirectory holds installed models, added ontologies and their indexes. The default is lamella in os.UserCacheDir.
	CacheDirectory string
	// RuntimeLibrary is the path of onnxruntime, by default in Home. A process loads one library: the first Engine's that needs it.
	RuntimeLibrary string
	// Device is auto, cpu or cuda.
	Device string
	// Threads is the size of the worker pool and of DuckDB's, by default GOMAXPROCS.
	Threads int
	// Warn receives warnings, which hold no document text, from any goroutine. The default discards them.
	Warn func(message string)
	// UnredactedErrors keeps the values, which may be a document's text, in DuckDB's error messages.
	UnredactedErrors bool
}

// ReadConfig builds a Config from the LAMELLA_* variables that getenv returns.
func ReadConfig(getenv func(name string) string) (config Config, err error) {
	config = Config{
		Home: getenv("LAMELLA_HOME"), CacheDirectory: getenv("LAMELLA_CACHE"), RuntimeLibrary: getenv("LAMELLA_ONNXRUNTIME"),
		Device: getenv("LAMELLA_DEVICE"), UnredactedErrors: getenv("LAMELLA_UNREDACTED_ERRORS") == "1",
	}
	if threads := getenv("LAMELLA_THREADS"); threads != "" {
		if config.Threads, err = strconv.Atoi(threads); err != nil || config.Threads < 1 {
			return config, fmt.Errorf("--threads or LAMELLA_THREADS is %q; give a whole number from 1 up", threads)
		}
	}
	return config, nil
}

// resolve validates c and fills in its defaults. A missing directory is an error only when it is needed.
func (c *Config) resolve() error {
	device := infer.Device(strings.ToLower(cmp.Or(c.Device, string(infer.Auto))))
	if device != infer.Auto && device != infer.CPU && device != infer.CUDA {
		return fmt.Errorf("--device or LAMELLA_DEVICE is %q; choose auto, cpu or cuda", c.Device)
	}
	if c.Threads < 0 {
		return fmt.Errorf("invalid config: Threads=%d must not be negative", c.Threads)
	}
	c.Device, c.Threads = string(device), cmp.Or(c.Threads, runtime.GOMAXPROCS(0))
	if executable, err := os.Executable(); err == nil && c.Home == "" {
		c.Home = models.FindHome(executable)
	}
	if userCache, err := os.UserCacheDir(); err == nil && c.CacheDirectory == "" {
		c.CacheDirectory = filepath.Join(userCache, "lamella")
	}
	if c.Warn == nil {
		c.Warn = func(string) {}
	}
	return nil
}
