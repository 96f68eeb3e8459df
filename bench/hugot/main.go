// Command hugot prints the seconds that knights-analytics/hugot takes to tag the JSON list of texts on stdin.
// Its arguments are the model directory and the onnxruntime directory. Each core runs one text at a time, without padding.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/knights-analytics/hugot"
	"github.com/knights-analytics/hugot/options"
	"github.com/knights-analytics/hugot/pipelines"
	"golang.org/x/sync/errgroup"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	var texts []string
	check(json.NewDecoder(os.Stdin).Decode(&texts))
	session, err := hugot.NewORTSession(options.WithOnnxLibraryPath(os.Args[2]), options.WithIntraOpNumThreads(1), options.WithMemPattern(false))
	check(err)
	pipeline, err := hugot.NewPipeline(session, hugot.TokenClassificationConfig{
		ModelPath: os.Args[1], Name: "ner",
		Options: []hugot.TokenClassificationOption{pipelines.WithSimpleAggregation(), pipelines.WithIgnoreLabels([]string{"O"})},
	})
	check(err)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	start := time.Now()
	for _, text := range texts {
		group.Go(func() error {
			_, err := pipeline.RunPipeline([]string{text})
			return err
		})
	}
	check(group.Wait())
	fmt.Println(time.Since(start).Seconds())
}
