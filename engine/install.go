package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lamella-sql/lamella/engine/linking"
	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/models/convert"
	"github.com/lamella-sql/lamella/models/hub"
)

// AddModel installs a copy of the bundle, or of the pretrained model in ONNX, that is in directory.
func (e *Engine) AddModel(ctx context.Context, name, directory string, options convert.Options) error {
	directory, err := filepath.Abs(directory)
	if err != nil {
		return err
	}
	if _, err := e.Catalog.GetInstallPath(name); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(directory, models.ManifestFile)); err != nil {
		return e.installPretrained(ctx, name, filepath.Base(directory), convert.Directory(directory), options)
	}
	if options != (convert.Options{}) {
		return fmt.Errorf("%s is a bundle, to which --onnx and --pooling do not apply", directory)
	}
	bundle, err := e.Catalog.Find(directory, "")
	if err != nil {
		return err
	}
	contents, err := bundle.Contents()
	if err != nil {
		return err
	}
	return e.install(ctx, name, contents)
}

// PullModel installs a pretrained model in ONNX from the hub.
func (e *Engine) PullModel(ctx context.Context, name, repositoryName string, config hub.Config, options convert.Options) error {
	downloads, err := e.Catalog.CachePath("downloads")
	if err != nil {
		return err
	}
	config.DownloadDirectory = downloads
	repository, err := hub.OpenRepository(ctx, repositoryName, config)
	if err != nil {
		return err
	}
	if _, err := e.Catalog.GetInstallPath(name); err != nil {
		return err
	}
	origin := repositoryName
	if config.Revision != "" {
		origin += "@" + config.Revision
	}
	if err := e.installPretrained(ctx, name, origin, repository, options); err != nil {
		return err
	}
	repository.RemoveDownloads()
	return nil
}

func (e *Engine) installPretrained(ctx context.Context, name, origin string, source convert.Source, options convert.Options) error {
	contents, err := convert.BuildBundle(ctx, e.Catalog, source, origin, options)
	if err != nil {
		return err
	}
	return e.install(ctx, name, contents)
}

// RemoveModel deletes an installed model, even a corrupt one, and the vectors of HPO that were built for it.
func (e *Engine) RemoveModel(name string) error {
	bundle, findErr := e.Catalog.Find(name, taskNormalize)
	if err := e.Catalog.Remove(name); err != nil {
		return err
	}
	if cache, err := e.Catalog.CachePath(vectorsDirectory); err == nil && findErr == nil {
		return linking.RemoveVectors(cache, bundle)
	}
	return nil
}

// install first runs each of the model's tasks, which also builds a linker's index.
func (e *Engine) install(ctx context.Context, name string, contents models.Contents) error {
	return e.Catalog.Install(name, contents, func(staging string) (err error) {
		sample := []string{"The ears are set low."}
		var labels []string
		if len(contents.Manifest.Labels) == 0 {
			labels = []string{"body part"}
		}
		for _, task := range contents.Manifest.Tasks {
			switch task {
			case taskNER:
				_, err = e.Entities(ctx, sample, EntityOptions{Model: staging, Labels: labels})
			case taskRelations:
				_, err = e.Relations(ctx, sample, RelationOptions{Model: staging})
			case taskSpans:
				_, err = e.DiscSpans(ctx, sample, staging, nil)
			case taskNormalize:
				_, err = e.Normalize(ctx, sample, NormalizeOptions{Model: staging, K: 1})
			case taskPhenotypes:
				_, err = e.Phenotypes(ctx, sample, PhenotypeOptions{Model: staging})
			}
			if err != nil {
				return fmt.Errorf("it does not run in %s: %w", task, err)
			}
		}
		return nil
	})
}
