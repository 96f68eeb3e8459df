package runs

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/udf"
)

// An InputFile is a file and the name of its format, which is "" for a table.
type InputFile struct {
	corpus.File
	Format string
	// sequence is the file's position in the history of PubMed files, or 0.
	sequence int
}

// loadGivenFiles creates the table given on both connections.
func (r *run) loadGivenFiles() error {
	type givenFile struct {
		Source   string `json:"source"`
		Path     string `json:"path"`
		Rank     int    `json:"rank"`
		Sequence int    `json:"sequence,omitzero"`
		Modified int64  `json:"modified,omitzero"`
	}
	rows := make([]givenFile, len(r.Files))
	for rank, file := range r.Files {
		path, err := filepath.Abs(file.Source())
		if err != nil {
			return err
		}
		rows[rank] = givenFile{Source: file.Source(), Path: path, Rank: rank, Sequence: file.sequence}
		if info, err := os.Stat(path); err == nil && file.Format == "text" {
			rows[rank].Modified = info.ModTime().UnixNano()
		}
	}
	data, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	const statement = `CREATE TABLE given AS SELECT unnest(from_json($1::VARCHAR,
		'[{"source": "VARCHAR", "path": "VARCHAR", "rank": "INTEGER", "sequence": "INTEGER", "modified": "BIGINT"}]'), max_depth := 2)`
	if _, err := r.Session.ExecContext(r.ctx, statement, string(data)); err != nil {
		return err
	}
	return r.execOnWriter(statement, string(data))
}

// loadMissingFiles creates the table missing, of the document indexes' paths that no longer exist or are another name for a given file.
func (r *run) loadMissingFiles() error {
	var givenTargets map[string]bool
	missing := []string{}
	err := udf.EachRow(r.ctx, r.Session.Conn, "SELECT DISTINCT path FROM document_index ANTI JOIN given USING (path)", func(scan func(...any) error) error {
		var path string
		if err := scan(&path); err != nil {
			return err
		}
		if givenTargets == nil {
			givenTargets = map[string]bool{}
			for _, file := range r.Files {
				target, _ := resolvePath(file.Source())
				givenTargets[target] = true
			}
		}
		if target, err := resolvePath(path); errors.Is(err, fs.ErrNotExist) || err == nil && givenTargets[target] {
			missing = append(missing, path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = r.Session.ExecContext(r.ctx, "CREATE TABLE missing AS SELECT unnest($1::VARCHAR[]) AS path", missing)
	return err
}

func resolvePath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// checkConflicts fails if two files give one id to different documents. The error omits the id, which may be a patient's.
func (r *run) checkConflicts() error {
	var firstPath, secondPath string
	var idCount int
	err := r.Session.QueryRowContext(r.ctx, "SELECT first_path, second_path, count(*) FROM conflicts GROUP BY ALL ORDER BY ALL LIMIT 1").
		Scan(&firstPath, &secondPath, &idCount)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("%s and %s have different documents under the same doc_id (%d ids); make the ids distinct, or use another directory for -o. "+
		"Text files of one name get distinct ids when one command reads both. To revise documents, edit their file at its original path",
		firstPath, secondPath, idCount)
}
