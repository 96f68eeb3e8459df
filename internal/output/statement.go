package output

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

// WriteStatement runs any statement, and writes its rows if it has any.
func (o *Options) WriteStatement(ctx context.Context, s *session.Session, statement string) error {
	err := o.Write(ctx, s, statement)
	if !udf.IsSyntaxError(err) {
		return err
	}
	// The statement is not valid as a subquery, so it has not run yet.
	names, rows, err := s.QueryStrings(ctx, statement)
	if err != nil {
		return err
	}
	if len(rows) == 0 || slices.Equal(names, []string{"Count"}) || slices.Equal(names, []string{"Success"}) {
		if o.Path != "" {
			return fmt.Errorf("the last statement ran but has no rows to write to %s; end with a SELECT", o.Path)
		}
		return nil
	}
	if names[0] == "explain_key" && o.Format == "" && o.Path == "" {
		_, err := fmt.Fprintln(s.Stdout(), rows[0][1].String)
		return err
	}
	var selects []string
	for _, row := range rows {
		var cells []string
		for i, cell := range row {
			value := "NULL"
			if cell.Valid {
				value = sql.Quote(cell.String)
			}
			cells = append(cells, value+" AS "+sql.Name(names[i]))
		}
		selects = append(selects, "SELECT "+strings.Join(cells, ", "))
	}
	return o.Write(ctx, s, strings.Join(selects, " UNION ALL "))
}
