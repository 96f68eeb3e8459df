package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Options configures the readers.
type Options struct {
	Context   context.Context // optional; cancels reading
	Format    string          // one of Formats; detected per file by default
	Encoding  string          // a WHATWG label such as windows-1252; by default, UTF-8
	Columns   Columns         // for a table of documents
	Sheet     string          // a workbook's sheet, by name or 1-based number
	Documents []string        // the files with the texts, for annotation files that lack them
	Pipes     *PipeCache      // optional; the pipes that Inspect has partly read
	Warn      func(string)    // receives warnings: skipped files, empty texts, duplicate ids, mismatched spans
}

// Documents streams the documents of the files, globs and directories in paths. An error ends the sequence.
func Documents(paths []string, opts Options) iter.Seq2[Document, error] {
	return streamRows(paths, opts, documents, func(r *Record) []Document { return []Document{r.Document} })
}

// Mentions streams mentions, in the order of the files.
func Mentions(paths []string, opts Options) iter.Seq2[Mention, error] {
	return streamRows(paths, opts, mentions, func(r *Record) []Mention { return r.Mentions })
}

// Relations streams relations, in the order of the files.
func Relations(paths []string, opts Options) iter.Seq2[Relation, error] {
	return streamRows(paths, opts, relations, func(r *Record) []Relation { return r.Relations })
}

var errStopped = errors.New("stopped")

// skippableError means that a file cannot contain the requested rows. It is fatal only for a file given by name.
type skippableError struct{ error }

func streamRows[T any](paths []string, opts Options, requested rowTypes, selectRows func(*Record) []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		j := job{Options: opts, requested: requested}
		err := j.run(paths, func(r *Record) error {
			for _, row := range selectRows(r) {
				if !yield(row, nil) {
					return errStopped
				}
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			var none T
			yield(none, err)
		}
	}
}

// job is one pass over a list of files.
type job struct {
	Options
	requested    rowTypes
	files        []File
	names        map[string]string // from disambiguateStems
	forcedFormat *format
	texts        map[string]*Document // from Options.Documents
	revisions    *revisions
	counter      DocumentCounter
	isPubMedOnly func() bool
	skippedCount int // unsupported annotations in the current file
}

func (j *job) open(path string) (*source, error) {
	s, err := openSource(path, j.Encoding, j.Pipes)
	if err == nil {
		s.job = j
	}
	return s, err
}

func (j *job) getContextError() error {
	if j.Context == nil {
		return nil
	}
	return j.Context.Err()
}

func (j *job) run(paths []string, emit emitFunc) (err error) {
	if j.Format != "" {
		if j.forcedFormat, err = findFormat(j.Format); err != nil {
			return err
		}
	}
	if j.files, err = Files(paths); err != nil {
		return err
	}
	j.isPubMedOnly = sync.OnceValue(func() bool { return !slices.ContainsFunc(j.files, j.mayHaveNonPubMedTexts) })
	j.names = disambiguateStems(j.files)
	if err := j.loadTexts(); err != nil {
		return err
	}
	var skipped []string
	var firstCause error
	for _, file := range j.files {
		err := j.readFile(file, emit)
		if !file.Named && errors.As(err, &skippableError{}) {
			skipped, firstCause = append(skipped, file.Path), cmp.Or(firstCause, err)
		} else if err != nil {
			return err
		}
	}
	if len(skipped) == len(j.files) {
		return firstCause
	}
	if len(skipped) > 0 {
		j.warn("%s (%v)", DescribeSkippedFiles(skipped, len(j.files)), firstCause)
	}
	for _, warning := range j.counter.Warnings() {
		j.warn("%s", warning)
	}
	return nil
}

// mayHaveNonPubMedTexts reports whether file may contain documents in a format other than PubMed XML.
func (j *job) mayHaveNonPubMedTexts(file File) bool {
	if !isRegularFile(file.Path) {
		return true
	}
	s, err := j.open(file.Path)
	if err != nil {
		return true
	}
	defer s.close()
	f, _ := s.format()
	return f != nil && f != &pubmedFormat && !isAuxiliaryFile(file.Path)
}

func (j *job) loadTexts() error {
	if len(j.Documents) == 0 {
		return nil
	}
	j.texts = map[string]*Document{}
	for doc, err := range Documents(j.Documents, Options{Context: j.Context, Encoding: j.Encoding, Pipes: j.Pipes, Warn: j.Warn}) {
		if err != nil {
			return err
		}
		j.texts[doc.ID] = &Document{Text: doc.Text, Title: doc.Title}
	}
	return nil
}

// document returns the document with id from Options.Documents.
func (j *job) document(id string) (*Document, error) {
	if j.texts == nil {
		return nil, errors.New("offsets are relative to the title or the abstract, and the file has no texts; " +
			"name the articles file with documents := 'articles.csv' (--documents on the command line)")
	}
	if doc := j.texts[id]; doc != nil {
		return doc, nil
	}
	return nil, fmt.Errorf("this document is not in %s; name the articles file of the same split", strings.Join(j.Documents, ", "))
}

func (j *job) warn(message string, args ...any) {
	if j.Warn != nil {
		j.Warn(fmt.Sprintf(message, args...))
	}
}

func (j *job) readFile(file File, emit emitFunc) error {
	if !file.Named && isAuxiliaryFile(file.Path) {
		return skippableError{fmt.Errorf("%s: not a corpus file; give it by name to read it", file.Path)}
	}
	s, err := j.open(resolveTextFile(file.Path))
	if err != nil {
		return err
	}
	defer s.close()
	j.skippedCount = 0
	f, err := s.format()
	if err != nil {
		return s.addLocation(err)
	}
	// revisions deduplicates PMIDs, so a job of only PubMed XML does not need to track ids.
	j.counter.TrackIDs = len(j.files) > 1 && (f != &pubmedFormat || !j.isPubMedOnly())
	if f == &pubmedFormat && j.revisions == nil {
		j.revisions = countRevisions(j)
	}
	var total, mismatchCount, records, titleOnlyCount int
	err = f.read(s, func(r *Record) error {
		r.Filename, s.recordBytes = s.name(), 0
		if records++; r.Text == r.Title {
			titleOnlyCount++
		}
		if j.requested == documents {
			if r.Sections == nil {
				r.Sections = shiftSections(findInlineSections(r.body()), utf8.RuneCountInString(r.Text[:len(r.Text)-len(r.body())]))
			}
			j.counter.Add(r.ID, r.Filename, strings.TrimSpace(r.Text) == "" && f != &phenopacketFormat)
		} else {
			if doc := j.texts[r.ID]; doc != nil && r.Text == "" {
				r.Text = doc.Text
			}
			n, mismatches := r.alignAnnotations(j.requested)
			total, mismatchCount = total+n, mismatchCount+mismatches
		}
		if err := j.getContextError(); err != nil {
			return err
		}
		return emit(r)
	})
	if err = cmp.Or(s.err, err); err != nil {
		return s.addLocation(err)
	}
	if (f == &risFormat || f == &medlineFormat) && titleOnlyCount == records {
		j.warn("%s: no record has an abstract, so only titles are read; export again with abstracts (in PubMed, the format \"PubMed\")", file.Path)
	}
	if j.skippedCount > 0 {
		j.warn("%s: skipped %d annotations that are neither a mention nor a binary relation", file.Path, j.skippedCount)
	}
	if mismatchCount > 0 {
		j.warn("%s: %d of %d spans do not match the text at their offsets; they are kept as written", file.Path, mismatchCount, total)
	}
	return nil
}

// format returns the file's format, or an error if that cannot contain the requested rows.
func (s *source) format() (f *format, err error) {
	head, _ := s.Peek(headSize)
	if err := checkSupported(s.path, head); err != nil {
		return nil, err
	}
	if f = s.forcedFormat; f == nil && (s.Columns.ID != "" || len(s.Columns.Text) > 0) && csvFormat.detect(s.path, string(head)) {
		f = &csvFormat
	} else if f == nil {
		if f, err = s.detect(); err != nil {
			return nil, err
		}
	}
	if f == nil || f == &csvFormat && s.requested != documents {
		return nil, s.newUnknownFormatError()
	}
	if f.contents&s.requested == 0 {
		return nil, skippableError{fmt.Errorf("a %s file holds no %s", f.name, s.requested)}
	}
	return f, nil
}

// isAuxiliaryFile reports whether path is a README or license file.
func isAuxiliaryFile(path string) bool {
	stem, _ := splitName(path)
	return slices.Contains([]string{"license", "licence", "readme", "copying"}, strings.ToLower(stem))
}
