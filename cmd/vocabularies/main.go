// Command vocabularies builds the index files of the built-in vocabularies from public data.
//
//	go run ./cmd/vocabularies -data DIRECTORY [-out DIRECTORY] [-validate] [NAME...]
//
// models/builtin/vocabularies/README.md lists the files that it reads.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/lamella-sql/lamella/index/concept"
)

// A job holds the command's settings.
type job struct {
	dataDirectory string
	// validate holds out some training documents, and scores the index on them.
	validate bool
	// printErrors lists the held-out mentions that get another id than gold's.
	printErrors bool
}

func main() {
	log.SetFlags(0)
	j := new(job)
	flag.StringVar(&j.dataDirectory, "data", "", "the `directory` of the public files")
	flag.BoolVar(&j.validate, "validate", false, "write nothing, and score linking on held-out training documents")
	flag.BoolVar(&j.printErrors, "errors", false, "with -validate, list the mentions that get no id or a wrong one")
	outputDirectory := flag.String("out", "models/builtin/vocabularies", "the `directory` for the index files")
	flag.Parse()
	if j.dataDirectory == "" {
		log.Fatal("-data is required")
	}
	names := flag.Args()
	if len(names) == 0 {
		names = concept.ListBuiltinNames()
	}
	for _, name := range names {
		if !slices.Contains(concept.ListBuiltinNames(), name) {
			log.Fatalf("unknown vocabulary %q; choose from %q", name, concept.ListBuiltinNames())
		}
		if err := j.buildIndex(name, filepath.Join(*outputDirectory, name+concept.FileExtension)); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

func (j *job) readVocabulary(name string) (*vocabulary, error) {
	v, err := loadRules(name)
	if err != nil {
		return nil, err
	}
	readers := map[string]func(*vocabulary) error{
		"ncbitaxon": j.readTaxonomy, "mesh": j.readMeSH, "hgnc": j.readHGNC, "variants": j.readVariants, "gutbrainie": j.readGutBrainIE,
	}
	if err := readers[name](v); err != nil {
		return nil, err
	}
	return v, v.addOverrides()
}

func (j *job) buildIndex(name, path string) error {
	v, err := j.readVocabulary(name)
	if err != nil {
		return err
	}
	if j.validate {
		return j.printScores(v)
	}
	data, err := v.encode(zstd.SpeedBestCompression)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d concepts, %d bytes\n", path, len(v.entries), len(data))
	return os.WriteFile(path, data, 0o644)
}
