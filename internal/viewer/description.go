package viewer

import (
	"cmp"
	"context"
	"database/sql"
	"path/filepath"
	"slices"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/models"
)

// addDescription sets the page's title, provenance, label glossary, and the choices of its editor.
func (o *Options) addDescription(ctx context.Context, s *session.Session, page *Page) error {
	page.Title, page.Provenance = cmp.Or(o.Title, page.Title), "Written by Lamella "+engine.Version+"."
	if page.HasFindings {
		ontology, err := s.Engine.Ontology(o.Ontology)
		if err != nil {
			return err
		}
		page.Provenance += " Terms are from the " + cmp.Or(o.Ontology, "Human Phenotype Ontology") + ", release " + ontology.Release + "."
	}
	page.Glossary, page.Labels, page.Predicates = map[string]string{}, []string{}, []string{}
	if o.Function != "" {
		return o.describeModel(s, page)
	}
	page.Provenance += " The highlights are from saved results, and may be wrong or incomplete."
	bundles, err := s.Engine.Catalog.List()
	if err != nil {
		return err
	}
	_, used, err := s.QueryStrings(ctx, `SELECT label FROM predicted_mentions WHERE label IS NOT NULL
		UNION FROM (SELECT unnest([subject_label, object_label]) AS label FROM predicted_relations) WHERE label IS NOT NULL`)
	for _, bundle := range slices.DeleteFunc(bundles, func(b *models.Bundle) bool { return !b.BuiltIn }) {
		page.addGlossary(bundle)
		// The results are taken to follow the first bundle that has all of their labels.
		labels := models.Names(bundle.Labels)
		if len(used) > 0 && len(page.Labels) == 0 && !slices.ContainsFunc(used, func(row []sql.NullString) bool { return !slices.Contains(labels, row[0].String) }) {
			page.addChoices(bundle)
		}
	}
	return err
}

// describeModel is addDescription for the model of --extract.
func (o *Options) describeModel(s *session.Session, page *Page) error {
	bundle, err := s.Engine.Catalog.Find(o.Model, o.Function)
	if err != nil {
		return err
	}
	page.Provenance += " The highlights were made by software (model " + filepath.Base(bundle.Name) + ") and may be wrong or incomplete."
	page.addGlossary(bundle)
	page.addChoices(bundle)
	// The function's columns are known even if it found nothing.
	page.MentionColumns = listNames(map[string][]schema.Field{"ner": schema.Entity, "relations": schema.Entity, "disc_spans": schema.DiscSpan, "phenotypes": schema.Phenotype}[o.Function])
	if o.Function == "relations" {
		page.RelationColumns = listNames(schema.Relation)
	}
	return nil
}

func (p *Page) addGlossary(bundle *models.Bundle) {
	for _, label := range bundle.Labels {
		p.Glossary[label.Name] = label.Description
	}
}

func (p *Page) addChoices(bundle *models.Bundle) {
	p.Labels, p.Predicates = append(p.Labels, models.Names(bundle.Labels)...), append(p.Predicates, models.Names(bundle.Predicates)...)
}

func listNames(columns []schema.Field) (names []string) {
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}
