package evaluation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/results"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// ListReports returns the values of Options.Report.
func ListReports() []string {
	return []string{"scores", "errors", "slices", "sweep", "thresholds", "matches"}
}

// Bootstrap holds the parameters of bootstrap resampling.
type Bootstrap struct{ SampleCount, Seed int }

func (b *Bootstrap) formatArguments() string {
	return fmt.Sprintf("samples := %d, seed := %d", b.SampleCount, b.Seed)
}

// Options are the flags of lamella eval. Compare uses only Scorer, Bootstrap and Output.
type Options struct {
	Scorer
	Bootstrap                         Bootstrap
	Output                            output.Options
	PredictedPaths                    []string
	Report, Model, ThresholdDirectory string
	// errorLevel is --level as given. Without it, the error report compares spans.
	errorLevel string
}

// Evaluate scores options.PredictedPaths, and writes options.Report.
func Evaluate(ctx context.Context, s *session.Session, options Options) error {
	if err := options.validate(); err != nil {
		return err
	}
	return Run(ctx, s, options.Output.Path, options.run)
}

func (o *Options) validate() error {
	switch {
	case len(o.PredictedPaths) == 0:
		return errors.New("name the predictions with --predicted FILE; lamella extract writes them")
	case !slices.Contains(ListReports(), o.Report):
		return fmt.Errorf("unknown --report %s; choose %s", o.Report, strings.Join(ListReports(), ", "))
	case o.Model != "" && o.ThresholdDirectory == "":
		return errors.New("--model names the model that --save-thresholds copies; to score a model, run lamella extract with it first")
	case o.Model == "" && o.ThresholdDirectory != "":
		return errors.New("name the model that made the predictions with --model; lamella models list shows the names")
	case o.ThresholdDirectory != "" && len(o.LabelMap) > 0:
		return errors.New("--save-thresholds needs the model's own labels; leave out --label-map")
	case o.Report == "errors" && o.Official:
		return errors.New("errors are always strict; leave out --official, or use --report matches")
	}
	_, err := o.Output.ResolveFormat()
	return err
}

func (o *Options) run(ctx context.Context, in *input.Reader) error {
	o.errorLevel = strings.ToLower(o.Level)
	if o.Report == "slices" && o.Level == "" {
		o.Level = "exact"
	}
	systems, err := o.load(ctx, in, o.PredictedPaths)
	if err != nil {
		return err
	}
	if o.Report == "slices" && (o.Task == "relations" || o.Level != "exact" && o.Level != "overlap") {
		return errors.New("--report slices needs spans: entities or phenotypes, at level exact or overlap")
	}
	if err := o.CreateMatchTable(ctx, in.Session, "matches", systems[0]); err != nil {
		return err
	}
	if o.ThresholdDirectory != "" {
		if err := o.saveThresholds(ctx, in.Session); err != nil {
			return err
		}
	}
	if o.Report != "errors" {
		in.Warn("scoring " + o.String())
	}
	o.Output.Metadata = map[string]string{"function": "eval", "options": o.Report + ", " + o.String() + ", " + o.Bootstrap.formatArguments()}
	query := o.buildReportQuery(systems[0])
	if o.Report == "scores" {
		query = o.addTermNames(&o.Output, query)
	}
	return writeScores(ctx, in.Session, &o.Output, query)
}

func (o *Options) buildReportQuery(system *results.Annotations) string {
	format, _ := o.Output.ResolveFormat()
	switch {
	case o.Report == "errors" && format == "table" && o.Level == "linked":
		return "SELECT * EXCLUDE (gold_fragments, predicted_fragments) " + o.BuildErrorQuery(system, o.errorLevel, false)
	case o.Report == "errors" && format == "table":
		return "SELECT COLUMNS(lambda name: name NOT SIMILAR TO '.*(fragments|_start|_concept_id)') " + o.BuildErrorQuery(system, o.errorLevel, false)
	case o.Report == "errors":
		return o.BuildErrorQuery(system, o.errorLevel, false)
	case o.Report == "slices":
		return "FROM score_slices('matches', documents := 'documents')"
	case o.Report == "sweep":
		return "FROM sweep_thresholds('matches')"
	case o.Report == "thresholds":
		return o.buildThresholdQuery()
	case o.Report == "matches":
		return "FROM matches"
	case o.Bootstrap.SampleCount == 0:
		return "FROM score_matches('matches')"
	case format == "table":
		return "SELECT * EXCLUDE (precision_low, precision_high, recall_low, recall_high) FROM bootstrap_scores('matches', " + o.Bootstrap.formatArguments() + ")"
	}
	return "FROM bootstrap_scores('matches', " + o.Bootstrap.formatArguments() + ")"
}

// addTermNames appends each term's name to the column class, in the table format only.
func (s *Scorer) addTermNames(out *output.Options, query string) string {
	if format, _ := out.ResolveFormat(); format != "table" || s.Task != "phenotypes" {
		return query
	}
	return fmt.Sprintf("SELECT * REPLACE (concat_ws(' ', class, hpo_name(class, ontology := nullif(%s, ''))) AS class) FROM (%s)", sql.Quote(s.Ontology), query)
}

// writeScores is out.Write, with doubles rounded to four decimals in the table format.
func writeScores(ctx context.Context, s *session.Session, out *output.Options, query string) error {
	if format, _ := out.ResolveFormat(); format == "table" {
		query = `SELECT if(typeof(COLUMNS(*)) = 'DOUBLE', format('{:.4f}', try_cast(COLUMNS(*)::VARCHAR AS DOUBLE)), COLUMNS(*)::VARCHAR) AS '\0' FROM (` + query + ")"
	}
	return out.Write(ctx, s, query)
}
