package evaluation

import (
	"context"

	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/session"
)

// Compare tests whether the predictions at pathB score better than those at pathA.
func Compare(ctx context.Context, s *session.Session, o Options, pathA, pathB string) error {
	if _, err := o.Output.ResolveFormat(); err != nil {
		return err
	}
	return Run(ctx, s, o.Output.Path, func(ctx context.Context, in *input.Reader) error {
		systems, err := o.load(ctx, in, []string{pathA}, []string{pathB})
		if err != nil {
			return err
		}
		for i, table := range []string{"a", "b"} {
			if err := o.CreateMatchTable(ctx, in.Session, table, systems[i]); err != nil {
				return err
			}
		}
		in.Warn("comparing " + o.String())
		o.Output.Metadata = map[string]string{"function": "compare", "options": o.String() + ", " + o.Bootstrap.formatArguments()}
		return writeScores(ctx, in.Session, &o.Output, o.addTermNames(&o.Output, "FROM compare_matches('a', 'b', "+o.Bootstrap.formatArguments()+")"))
	})
}
