package viewer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/lamella-sql/lamella/internal/evaluation"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/results"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// Options are the flags of lamella view.
type Options struct {
	evaluation.Scorer
	// Function, if set, is run on the input files, which are then documents and not results.
	Path, Title, Function, Model string
	AllDocuments                 bool
}

// Run writes the page for the files at paths.
func Run(ctx context.Context, s *session.Session, options Options, paths []string) error {
	if err := options.validate(paths); err != nil {
		return err
	}
	return evaluation.Run(ctx, s, options.Path, func(ctx context.Context, in *input.Reader) error { return options.run(ctx, in, paths) })
}

func (o *Options) validate(paths []string) error {
	switch {
	case len(paths) == 0:
		return errors.New("name the results to show, or documents with --extract: lamella view --extract phenotypes notes.csv -o page.html")
	case !slices.Contains([]string{"", "ner", "relations", "disc_spans", "phenotypes"}, o.Function):
		return fmt.Errorf("unknown --extract %s; choose ner, relations, disc_spans or phenotypes", o.Function)
	case o.Model != "" && o.Function == "":
		return errors.New("--model needs --extract")
	case o.Function != "" && len(o.DocumentPaths) > 0:
		return errors.New("with --extract the files are the documents; leave out --documents")
	case o.Path == "" && term.IsTerminal(int(os.Stdout.Fd())):
		return errors.New("name the page to write with -o page.html")
	}
	return nil
}

func (o *Options) run(ctx context.Context, in *input.Reader, paths []string) error {
	found, err := o.loadResults(ctx, in, paths)
	if err != nil {
		return err
	}
	if err := o.checkResults(ctx, in.Session, found); err != nil {
		return err
	}
	source := Source{HasFindings: found.HasFindings || o.Function == "phenotypes", Ontology: o.Ontology, KeptColumns: o.DocumentOptions.KeptColumns}
	if source.PMIDCondition, err = o.buildPMIDCondition(ctx, in); err != nil {
		return err
	}
	if o.Gold != nil {
		if err := o.scoreTasks(ctx, in.Session, found, &source); err != nil {
			return err
		}
	}
	page, err := Read(ctx, in.Conn, source)
	if err != nil {
		return err
	}
	if err := o.addDescription(ctx, in.Session, page); err != nil {
		return err
	}
	if o.Path == "" {
		return page.Write(in.Stdout())
	}
	return output.WriteFile(o.Path, page.Write)
}

// checkResults fails if the highlights would be drawn on other texts than they were extracted from, or a document that was never extracted would be shown.
func (o *Options) checkResults(ctx context.Context, s *session.Session, found *results.Annotations) error {
	switch {
	case o.Function != "":
		return nil
	case o.Gold != nil:
		return o.CheckSystemTexts(ctx, s, found, true)
	}
	if err := found.CheckTexts(ctx, s, found.BuildOffsetCheck("documents", found.OnlyTables)); err != nil {
		return err
	}
	return found.CheckProcessed(ctx, s, "documents")
}

// loadResults creates the tables documents, predicted_mentions and predicted_relations.
func (o *Options) loadResults(ctx context.Context, in *input.Reader, paths []string) (found *results.Annotations, err error) {
	if o.Function != "" {
		o.DocumentPaths = paths
	} else {
		o.DocumentOptions.PrefixRowIDs = results.IncludesRun(paths)
	}
	if len(o.GoldPaths) > 0 {
		if err := o.LoadGold(ctx, in); err != nil {
			return nil, err
		}
	} else if o.Function != "" {
		if err := o.loadDocuments(ctx, in); err != nil {
			return nil, err
		}
	}
	if o.Function != "" {
		return o.runExtraction(ctx, in.Session, paths)
	}
	if found, err = results.LoadAnnotations(ctx, in, "predicted", paths, o.DocumentPaths); err != nil || o.Gold != nil {
		return found, err
	}
	if len(o.DocumentPaths) == 0 {
		o.DocumentPaths, o.DocumentOptions = found.DocumentPaths, input.DocumentOptions{KeptColumns: o.DocumentOptions.KeptColumns}
		return found, o.loadDocuments(ctx, in)
	}
	if err := o.loadDocuments(ctx, in, "predicted_mentions", "predicted_relations"); err != nil || o.AllDocuments {
		return found, err
	}
	// The page may be shared, so it must not contain the notes of patients without results.
	deleted, err := in.ExecContext(ctx, "DELETE FROM documents WHERE NOT EXISTS (FROM ("+found.BuildIDQuery()+") AS r WHERE r.doc_id = documents.doc_id)")
	if err != nil {
		return nil, err
	}
	count, err := deleted.RowsAffected()
	if count > 0 {
		in.Warn(fmt.Sprintf("left out %d documents without results; --all-documents shows them", count))
	}
	return found, err
}

func (o *Options) runExtraction(ctx context.Context, s *session.Session, paths []string) (*results.Annotations, error) {
	if err := CheckSize(ctx, s.Conn); err != nil {
		return nil, err
	}
	buildQuery := func(function string) string {
		options := fmt.Sprintf(", model := nullif(%s, '')", sql.Quote(o.Model))
		if o.Ontology != "" {
			options += ", ontology := " + sql.Quote(o.Ontology)
		}
		return fmt.Sprintf("SELECT doc_id, unnest(%s(text%s), max_depth := 2) FROM documents", function, options)
	}
	queries := results.Queries{Mentions: buildQuery(o.Function)}
	if o.Function == "relations" {
		queries = results.Queries{Mentions: buildQuery("ner"), Relations: buildQuery("relations")}
	}
	queries.Path = paths[0]
	return results.CreateAnnotations(ctx, s, "predicted", queries)
}

// scoreTasks scores each task that the results share with the gold, for the page's marks and charts.
func (o *Options) scoreTasks(ctx context.Context, s *session.Session, found *results.Annotations, source *Source) error {
	systems := []*results.Annotations{found}
	tasks := o.ListCommonTasks(systems)
	if len(tasks) == 0 {
		return o.NewNoCommonTaskError(systems)
	}
	source.HasFindings = tasks[0] == "phenotypes"
	for _, o.Task = range tasks {
		o.Level = o.ChooseDefaultLevel(o.Task, systems)
		if err := o.CreateMatchTable(ctx, s, o.Task+"_matches", found); err != nil {
			return err
		}
		source.Scored = append(source.Scored, Scored{Task: o.Task, Level: o.Level, MatchTable: o.Task + "_matches", OutcomeQuery: o.BuildErrorQuery(found, "", true)})
	}
	return o.WarnOfCoverage(ctx, s, found)
}
