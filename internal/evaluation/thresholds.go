package evaluation

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/models"
)

// buildThresholdQuery returns a query over the table matches. A model has a threshold for each predicate, not for each triple.
func (o *Options) buildThresholdQuery() string {
	if o.Task == "relations" {
		return "WITH by_predicate AS (SELECT * REPLACE (coalesce(predicate, class) AS class) FROM matches) FROM best_thresholds('by_predicate')"
	}
	return "FROM best_thresholds('matches')"
}

// saveThresholds copies the model with the best thresholds. A class with too few gold rows keeps its threshold.
func (o *Options) saveThresholds(ctx context.Context, s *session.Session) error {
	_, rows, err := s.QueryStrings(ctx, "SELECT class, threshold::VARCHAR FROM ("+o.buildThresholdQuery()+")")
	if err != nil {
		return err
	}
	best := map[string]float64{}
	for _, row := range rows {
		if best[row[0].String], err = strconv.ParseFloat(row[1].String, 64); err != nil {
			return err
		}
	}
	function := o.Task
	if o.Task == "entities" {
		// Both ner and disc_spans give entities; the classes determine whether the model matches.
		function = ""
	}
	bundle, err := s.Engine.Catalog.Find(o.Model, function)
	if err != nil {
		return err
	}
	classes := models.Names(bundle.Labels)
	if o.Task == "relations" {
		classes = models.Names(bundle.Predicates)
	}
	thresholds := map[string]float64{}
	for _, class := range classes {
		scoredAs := class
		if o.Task == "phenotypes" {
			// Findings are scored by term, and a model has no threshold for a term.
			scoredAs = "micro"
		}
		if threshold, isTuned := best[scoredAs]; isTuned {
			thresholds[class] = threshold
		}
	}
	if len(thresholds) == 0 {
		slices.Sort(classes)
		return fmt.Errorf("no class of model %s has the 10 gold rows that tuning needs; its classes are %q", bundle.Name, classes)
	}
	if err := bundle.CopyWithThresholds(o.ThresholdDirectory, thresholds); err != nil {
		return err
	}
	s.Warn(fmt.Sprintf("saved %s with %d new thresholds in %s; score it on other documents than these", bundle.Name, len(thresholds), o.ThresholdDirectory))
	return nil
}
