// Package evaluation scores predictions against gold annotations, and compares two systems.
package evaluation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/results"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// A Scorer matches predictions against gold. Callers set the fields up to LabelMap. After load, Task and Level are
// resolved, and the table documents holds the scored documents.
type Scorer struct {
	GoldPaths, DocumentPaths []string
	DocumentOptions          input.DocumentOptions
	Task, Level, Ontology    string
	Official                 bool
	// Year selects GutBrainIE's official script; 0 is the default.
	Year int
	// LabelMap renames the labels of both sides, and excludes those that it maps to "".
	LabelMap map[string]string

	// Gold is set by LoadGold.
	Gold *results.Annotations
	// sourceTable holds the texts that the predictions were made on: those of --documents, or else the table documents.
	sourceTable string
}

// Run is input.Run on a connection that has the scoring macros.
func Run(ctx context.Context, s *session.Session, outputPath string, work func(context.Context, *input.Reader) error) error {
	return input.Run(ctx, s, outputPath, func(ctx context.Context, in *input.Reader) error {
		if err := in.Exec(ctx, sql.Scoring()); err != nil {
			return err
		}
		return work(ctx, in)
	})
}

// load reads the gold, then each system's predictions, and resolves Task and Level.
func (s *Scorer) load(ctx context.Context, in *input.Reader, predictions ...[]string) (systems []*results.Annotations, err error) {
	s.DocumentOptions.PrefixRowIDs = results.IncludesRun(slices.Concat(predictions...))
	if err := s.LoadGold(ctx, in); err != nil {
		return nil, err
	}
	for i, paths := range predictions {
		system, err := results.LoadAnnotations(ctx, in, fmt.Sprint("predicted", i), paths, s.DocumentPaths)
		if err != nil {
			return nil, err
		}
		systems = append(systems, system)
	}
	if err := s.resolveTask(in.Session, systems); err != nil {
		return nil, err
	}
	comparesSpans := s.Task != "relations" && slices.Contains([]string{"exact", "overlap", "linked"}, s.Level)
	if comparesSpans {
		if err := s.Gold.CheckTexts(ctx, in.Session, s.Gold.BuildOffsetCheck("documents", false)); err != nil {
			return nil, err
		}
	}
	for _, system := range systems {
		if err := s.CheckSystemTexts(ctx, in.Session, system, comparesSpans); err != nil {
			return nil, err
		}
		if err := s.WarnOfCoverage(ctx, in.Session, system); err != nil {
			return nil, err
		}
	}
	return systems, nil
}

// listNonEmpty returns the gold and the systems that have predictions. An empty system has a recall of 0 at any task.
func (s *Scorer) listNonEmpty(systems []*results.Annotations) []*results.Annotations {
	return append([]*results.Annotations{s.Gold}, slices.DeleteFunc(slices.Clone(systems), (*results.Annotations).IsEmpty)...)
}

// ListCommonTasks returns the tasks that the gold and all systems can be scored on, the default first.
func (s *Scorer) ListCommonTasks(systems []*results.Annotations) (tasks []string) {
	all := s.listNonEmpty(systems)
	if !slices.ContainsFunc(all, func(a *results.Annotations) bool { return a.MentionCount == 0 }) {
		tasks = []string{"phenotypes"}
		if slices.ContainsFunc(all, func(a *results.Annotations) bool { return !a.HasFindings }) {
			tasks = []string{"entities"}
		}
	}
	if !slices.ContainsFunc(all, func(a *results.Annotations) bool { return a.RelationCount == 0 }) {
		tasks = append(tasks, "relations")
	}
	return tasks
}

func (s *Scorer) resolveTask(db *session.Session, systems []*results.Annotations) error {
	switch s.Task, s.Level = strings.ToLower(s.Task), strings.ToLower(s.Level); s.Task {
	case "":
		tasks := s.ListCommonTasks(systems)
		if len(tasks) == 0 {
			return s.NewNoCommonTaskError(systems)
		}
		switch s.Task = tasks[0]; {
		case s.Level == "mention", strings.HasSuffix(s.Level, "pair"), strings.HasSuffix(s.Level, "triple"),
			s.Level == "concept" && s.Task == "entities" && len(tasks) > 1:
			s.Task = "relations"
		case s.Level == "linked":
			s.Task = "entities"
		case len(tasks) > 1:
			db.Warn("the files hold relations too; score them with --task relations")
		}
	case "ner", "disc_spans":
		s.Task = "entities"
	case "entities", "relations", "phenotypes":
	default:
		return fmt.Errorf("unknown --task %s; choose entities, relations or phenotypes", s.Task)
	}
	if s.Year != 0 && !s.Official {
		return errors.New("--year selects the official script; add --official")
	}
	if s.Task == "phenotypes" && (s.Year != 0 || len(s.LabelMap) > 0) {
		return errors.New("--year and --label-map apply to entities and relations, not phenotypes")
	}
	for _, a := range s.listNonEmpty(systems) {
		if !a.HasTask(s.Task) {
			return fmt.Errorf("%s holds no %s to score", a.Path, s.Task)
		}
	}
	if s.Level == "" {
		s.Level = s.ChooseDefaultLevel(s.Task, systems)
	}
	return nil
}

// NewNoCommonTaskError returns the error for gold and systems that share no task.
func (s *Scorer) NewNoCommonTaskError(systems []*results.Annotations) error {
	var descriptions []string
	for _, a := range append([]*results.Annotations{s.Gold}, systems...) {
		descriptions = append(descriptions, fmt.Sprintf("%s has %d mentions and %d relations", a.Path, a.MentionCount, a.RelationCount))
	}
	return fmt.Errorf("nothing to compare: %s", strings.Join(descriptions, "; "))
}

// ChooseDefaultLevel returns task's default level. For relations it is the finest level that every file has the columns for.
func (s *Scorer) ChooseDefaultLevel(task string, systems []*results.Annotations) string {
	if task != "relations" {
		return map[string]string{"entities": "exact", "phenotypes": "concept"}[task]
	}
	levels := slices.Clone(s.Gold.RelationLevels)
	for _, system := range systems {
		levels = slices.DeleteFunc(levels, func(level string) bool { return !slices.Contains(system.RelationLevels, level) })
	}
	return levels[0]
}

// buildMacroCall returns a call of macro on the gold and a system's predictions.
func (s *Scorer) buildMacroCall(macro string, system *results.Annotations, options string) string {
	if s.Task == "phenotypes" && s.Ontology != "" {
		options += ", ontology := " + sql.Quote(s.Ontology)
	}
	if len(s.LabelMap) > 0 {
		var entries []string
		for from, to := range s.LabelMap {
			entries = append(entries, sql.Quote(strings.TrimSpace(from))+": nullif("+sql.Quote(strings.TrimSpace(to))+", '')")
		}
		options += ", label_map := MAP {" + strings.Join(entries, ", ") + "}"
	}
	return fmt.Sprintf("%s(%s, %s, documents := 'documents'%s)", macro, s.Gold.QuoteTable(s.Task), system.QuoteTable(s.Task), options)
}

// CreateMatchTable creates table, with the matches of system against the gold.
func (s *Scorer) CreateMatchTable(ctx context.Context, db *session.Session, table string, system *results.Annotations) error {
	options := fmt.Sprintf(", level := %s, official := %t", sql.Quote(s.Level), s.Official)
	if s.Year != 0 {
		options += fmt.Sprintf(", year := %d", s.Year)
	}
	if err := db.Exec(ctx, "CREATE TEMP TABLE "+table+" AS FROM "+s.buildMacroCall("match_"+s.Task, system, options)); err != nil {
		return err
	}
	var hasCommonClass bool
	err := db.QueryRowContext(ctx, "SELECT count(*) > 0 FROM (SELECT class FROM "+table+
		" GROUP BY class HAVING bool_or(outcome <> 'fp') AND bool_or(outcome <> 'fn'))").Scan(&hasCommonClass)
	if system.IsEmpty() {
		db.Warn(system.Path + " holds no predictions")
	} else if err == nil && !hasCommonClass {
		db.Warn(system.Path + ": no predicted class is in the gold; check that both use the same labels")
	}
	return err
}

// BuildErrorQuery returns a query for system's errors, and for its true positives too if correct is set.
// spanLevel is the level for entities and phenotypes; "" is exact.
func (s *Scorer) BuildErrorQuery(system *results.Annotations, spanLevel string, correct bool) string {
	macro := map[string]string{"entities": "entity_errors", "relations": "relation_errors", "phenotypes": "phenotype_errors"}[s.Task]
	options := fmt.Sprintf(", correct := %t", correct)
	if s.Task == "relations" {
		options += ", level := " + sql.Quote(s.Level)
	} else if spanLevel != "" {
		options += ", level := " + sql.Quote(spanLevel)
	}
	return "FROM " + s.buildMacroCall(macro, system, options)
}

func (s *Scorer) String() string {
	description := fmt.Sprintf("%s at level %s, %s", s.Task, s.Level, map[bool]string{false: "strict", true: "official"}[s.Official])
	if s.Year != 0 {
		description += fmt.Sprint(" ", s.Year)
	}
	for _, from := range slices.Sorted(maps.Keys(s.LabelMap)) {
		description += ", " + from + "=" + s.LabelMap[from]
	}
	return description
}
