package runs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

// A part holds about a tenth of the elapsed time within these bounds, which limits the work lost in a crash.
const (
	minPartDuration = 2 * time.Second
	maxPartDuration = time.Minute
	firstPartBytes  = 64 << 10
	maxPartBytes    = 8 << 20
)

// extract reads the input again, and commits the records in pending a part at a time.
func (r *run) extract(pending indexSet) error {
	remainingCount := pending.count()
	r.Session.ExpectDocuments(remainingCount)
	if remainingCount == 0 {
		if len(r.directory.Parts) > 0 {
			return nil
		}
		// An empty part gives queries on the directory their columns.
		return r.commit(nil, 0)
	}
	documents, err := r.Documents(r.readFirst)
	if err != nil {
		return err
	}
	buildCopy := func(path string) string {
		return fmt.Sprintf("COPY (%s) TO %s (FORMAT json, USE_TMP_FILE false)", r.buildSerializeQuery(documents), sql.Quote(path))
	}
	return r.Session.StreamCopy(r.ctx, buildCopy, func(input io.Reader) error {
		lines := bufio.NewScanner(input)
		lines.Buffer(make([]byte, 1<<16), math.MaxInt)
		var batch bytes.Buffer
		startTime, size, count := time.Now(), firstPartBytes, 0
		for index := 0; lines.Scan(); index++ {
			if !pending.has(index) {
				continue
			}
			if count++; count > 1 {
				batch.WriteByte('\n')
			}
			batch.Write(lines.Bytes())
			if remainingCount--; batch.Len() < size && remainingCount > 0 {
				continue
			}
			start := time.Now()
			if err := r.commit(batch.Bytes(), count); err != nil {
				return err
			}
			duration := min(max(time.Since(startTime)/10, minPartDuration), maxPartDuration)
			size = min(int(float64(batch.Len())*duration.Seconds()/time.Since(start).Seconds()), maxPartBytes)
			batch.Reset()
			count = 0
		}
		return lines.Err()
	})
}

// commit creates a part of count lines of JSON.
func (r *run) commit(lines []byte, count int) error {
	err := r.execOnWriter(`CREATE OR REPLACE TABLE batch AS
		SELECT unnest(from_json_strict(line, '{"doc_id": "VARCHAR", "source": "VARCHAR", "fields": "VARCHAR[]"}')), NULL::VARCHAR AS error
		FROM (SELECT unnest(string_split(nullif($1::VARCHAR, ''), chr(10))) AS line)`, string(lines))
	if err != nil {
		return err
	}
	r.summary.Done += count
	return r.directory.addPart(0, func(rows, indexPath string) error {
		copyRows := r.CopyRows(r.Rows(r.buildDeserializeQuery("batch WHERE error IS NULL")), rows)
		err := r.execOnWriter(copyRows)
		if r.isDocumentError(err) {
			if err = r.markFailures(0, count); err == nil {
				err = r.execOnWriter(copyRows)
			}
		}
		if err != nil {
			return err
		}
		return r.execOnWriter(buildIndexCopy(fmt.Sprintf("SELECT doc_id, path, %s AS digest, error, %s AS text_digest, sequence, modified "+
			"FROM batch JOIN given USING (source)", recordDigest, TextDigest("fields[1]")), indexPath))
	})
}

func (r *run) isDocumentError(err error) bool { return r.ctx.Err() == nil && udf.IsOwnError(err) }

// markFailures bisects the batch's rows in [start, stop), and records the error of each document that fails.
func (r *run) markFailures(start, stop int) error {
	failure := r.tryExtraction(fmt.Sprintf("batch WHERE rowid >= %d AND rowid < %d", start, stop))
	switch middle := (start + stop) / 2; {
	case !r.isDocumentError(failure):
		return failure
	case stop-start > 1:
		return errors.Join(r.markFailures(start, middle), r.markFailures(middle, stop))
	}
	if err := r.checkConfiguration(); err != nil {
		return err
	}
	return r.execOnWriter("UPDATE batch SET error = $1 WHERE rowid = $2", udf.Redactor{}.Redact(failure).Error(), start)
}

// checkConfiguration fails if the model, the options or the device cause an error. Its text is unique, to bypass the result cache.
func (r *run) checkConfiguration() error {
	return r.tryExtraction(fmt.Sprintf("(SELECT '' AS doc_id, ['Sample %d.'] AS fields)", time.Now().UnixNano()))
}

func (r *run) tryExtraction(table string) error {
	return r.execOnWriter("SELECT count(*) FROM (" + r.Rows(r.buildDeserializeQuery(table)) + ")")
}
