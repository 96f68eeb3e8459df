// Package engine extracts entities, relations and findings from text.
package engine

import (
	"path/filepath"
	"runtime"
	"sync/atomic"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/index/similarity"
	"github.com/lamella-sql/lamella/models"
)

// Version is Lamella's version.
const Version = "0.5.0"

// An Engine owns the loaded models and ontologies, the result cache, the worker pool and the counters.
// It is safe for concurrent use, and shares nothing with another Engine but the onnxruntime library.
type Engine struct {
	// Config has its defaults filled in. It must not be modified.
	Config  Config
	Catalog *models.Catalog
	Runtime *infer.Runtime

	methods       map[string]method
	models        infer.LoadCache[any]
	ontologies    infer.LoadCache[*ontology.Ontology]
	vocabularies  infer.LoadCache[*concept.Vocabulary]
	diseases      infer.LoadCache[*similarity.Index]
	results       *cache
	documentsDone atomic.Int64
}

// New validates config. Models, ontologies and onnxruntime load on first use.
func New(config Config) (*Engine, error) {
	if err := config.resolve(); err != nil {
		return nil, err
	}
	e := &Engine{
		Config: config, Catalog: models.NewCatalog(config.Home, config.CacheDirectory),
		methods: declareMethods(), results: newCache(chunkRows, maxCacheBytes),
	}
	e.Runtime = infer.NewRuntime(config.Threads, infer.Device(config.Device), e.findRuntimeLibrary)
	return e, nil
}

func (e *Engine) findRuntimeLibrary() (string, error) {
	if e.Config.RuntimeLibrary != "" {
		return e.Config.RuntimeLibrary, nil
	}
	home, err := e.Catalog.Home()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "libonnxruntime.dylib"), err
	}
	return filepath.Join(home, "libonnxruntime.so"), err
}

// Close drops every cache. The garbage collector then frees the models that no running call uses.
func (e *Engine) Close() {
	e.models.Clear()
	e.ontologies.Clear()
	e.vocabularies.Clear()
	e.diseases.Clear()
	e.results.clear()
	e.Runtime.Clear()
}

// DocumentsDone counts the texts that a model has processed. Cached results do not count.
func (e *Engine) DocumentsDone() int64 { return e.documentsDone.Load() }
