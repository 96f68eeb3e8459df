package engine

import (
	"context"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/index/similarity"
)

// LoadDiseaseIndex returns the disease annotations of the named ontology. One that was added without any uses the built-in ones.
func (e *Engine) LoadDiseaseIndex(ctx context.Context, ontologyName string) (*similarity.Index, error) {
	key, readAnnotations := BuiltinOntology, similarity.ReadBuiltin
	var o *ontology.Ontology
	selectOntology := func() (err error) {
		o, err = e.SelectOntology(ctx, ontologyName)
		return err
	}
	if ontologyName != "" {
		if err := selectOntology(); err != nil {
			return nil, err
		}
	}
	if o != nil && o.Dir != "" {
		directory := o.Dir
		digest, err := similarity.ReadDigest(directory)
		if err != nil {
			return nil, err
		}
		if key = o.Hash + digest; digest != "" {
			readAnnotations = func() (*similarity.Annotations, error) { return similarity.Open(directory) }
		}
	}
	return e.diseases.GetContext(ctx, key, func() (*similarity.Index, error) {
		var annotations *similarity.Annotations
		steps := []func() error{func() (err error) {
			annotations, err = readAnnotations()
			return err
		}}
		if o == nil {
			steps = append(steps, selectOntology)
		}
		if err := infer.RunConcurrently(steps...); err != nil {
			return nil, err
		}
		return similarity.NewIndex(o, annotations)
	})
}

// saveAnnotations validates the source's annotation files against staged, and stores them in its directory.
func (s OntologySource) saveAnnotations(staged *ontology.Ontology) error {
	if s.Annotations == "" && s.Genes == "" {
		return nil
	}
	annotations, err := similarity.ReadBuiltin()
	if err != nil {
		return err
	}
	genes := annotations.GenesByDisease()
	if s.Annotations != "" {
		if annotations, err = similarity.ReadHPOA(s.Annotations, staged); err != nil {
			return err
		}
	}
	if s.Genes != "" {
		if genes, err = similarity.ReadGenes(s.Genes); err != nil {
			return err
		}
	}
	annotations.SetGenes(genes)
	if _, err := similarity.NewIndex(staged, annotations); err != nil {
		return err
	}
	return annotations.Save(staged.Dir)
}

// RankDiseases returns one ranking per query, in input order.
func (e *Engine) RankDiseases(ctx context.Context, ontologyName string, queries []similarity.Query) ([][]similarity.RankedDisease, error) {
	return rankBatch(ctx, e, ontologyName, queries, (*similarity.Ranker).RankDiseases)
}

// RankGenes returns one ranking per query, in input order.
func (e *Engine) RankGenes(ctx context.Context, ontologyName string, queries []similarity.Query) ([][]similarity.RankedGene, error) {
	return rankBatch(ctx, e, ontologyName, queries, (*similarity.Ranker).RankGenes)
}

func rankBatch[T any](
	ctx context.Context, e *Engine, ontologyName string, queries []similarity.Query, rank func(*similarity.Ranker, similarity.Query) ([]T, error),
) ([][]T, error) {
	index, err := e.LoadDiseaseIndex(ctx, ontologyName)
	if err != nil {
		return nil, err
	}
	ranker, rankings := index.Ranker(), make([][]T, len(queries))
	return rankings, e.Runtime.ParallelFor(ctx, len(queries), func(_ context.Context, i int) (err error) {
		rankings[i], err = rank(ranker, queries[i])
		return err
	})
}
