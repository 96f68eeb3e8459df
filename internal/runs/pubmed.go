package runs

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/lamella-sql/lamella/corpus"
)

const historyFile = indexDirectory + "/pubmed.json"

// A historyEntry is a PubMed file that the run has read. Its sequence number is its index in the history plus one.
// A record or a deletion overrides only those of a lower sequence number, so an older file cannot undo an update.
type historyEntry struct {
	SHA256    string   `json:"sha256"`
	Deletions []string `json:"deletions"`
}

// isPubMed reports whether the file's ids are PMIDs whose records a later file may revise.
func (f InputFile) isPubMed() bool { return f.Format == "pubmed" || f.Format == "medline" }

// assignSequences loads the history, appends the PubMed files that it lacks, and sets each one's sequence number.
// If they were given in another order, it moves them to the front of r.Files, oldest first.
func (r *run) assignSequences() error {
	data, err := r.directory.root.ReadFile(historyFile)
	if err == nil {
		err = json.Unmarshal(data, &r.history)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is corrupt; restore it, or choose another directory", r.directory.joinPath(historyFile))
	}
	var pubMedFiles []InputFile
	r.Files = slices.Clone(r.Files)
	for i, file := range r.Files {
		if file.isPubMed() {
			if r.Files[i].sequence, err = r.findOrAppendEntry(file.Path); err != nil {
				return err
			}
			pubMedFiles = append(pubMedFiles, r.Files[i])
		}
	}
	if compare := func(a, b InputFile) int { return a.sequence - b.sequence }; !slices.IsSortedFunc(pubMedFiles, compare) {
		slices.SortStableFunc(pubMedFiles, compare)
		r.Files = append(pubMedFiles, slices.DeleteFunc(r.Files, InputFile.isPubMed)...)
		for _, file := range pubMedFiles {
			r.readFirst = append(r.readFirst, file.Path)
		}
	}
	return nil
}

func (r *run) findOrAppendEntry(path string) (sequence int, err error) {
	var entry historyEntry
	if entry.SHA256, err = hashFile(path); err != nil {
		return 0, err
	}
	if index := slices.IndexFunc(r.history, func(e historyEntry) bool { return e.SHA256 == entry.SHA256 }); index >= 0 {
		return index + 1, nil
	}
	// The first file has no older record to delete.
	if len(r.history) > 0 {
		if entry.Deletions, err = corpus.Deletions(r.ctx, []string{path}); err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
	}
	r.history = append(r.history, entry)
	return len(r.history), nil
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, file.Close())
}

// loadDeletions creates the table deletions (doc_id, sequence), with each PMID's last deletion.
func (r *run) loadDeletions() error {
	pmids, sequences := []string{}, []int64{}
	for index, entry := range r.history {
		for _, pmid := range entry.Deletions {
			pmids, sequences = append(pmids, pmid), append(sequences, int64(index+1))
		}
	}
	_, err := r.Session.ExecContext(r.ctx, `CREATE TABLE deletions AS SELECT doc_id, max(sequence) AS sequence
		FROM (SELECT unnest($1::VARCHAR[]) AS doc_id, unnest($2::BIGINT[]) AS sequence) GROUP BY doc_id`, pmids, sequences)
	return err
}

// saveHistory must precede the first document index that has a new sequence number.
func (r *run) saveHistory() error {
	if len(r.history) == 0 {
		return nil
	}
	return r.directory.writeJSON(historyFile, r.history)
}
