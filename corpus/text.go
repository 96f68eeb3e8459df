package corpus

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

var textExtensions = []string{"", ".txt", ".text", ".md"}

// A plain text file is one document, whose id is the file's stem.
var textFormat = format{
	name:     "text",
	contents: documents,
	detect: func(path, head string) bool {
		_, ext := splitName(path)
		return slices.Contains(textExtensions, ext) && !strings.ContainsRune(head, 0)
	},
	read: func(s *source, emit emitFunc) error {
		r, err := s.readPlainRecord()
		if err != nil {
			return err
		}
		return emit(r)
	},
}

func (s *source) readPlainRecord() (*Record, error) {
	text, err := s.text()
	return &Record{ID: s.stem(), Text: text}, err
}

// readStandoff reads s as plain text, and calls annotate with the annotation file at annPath.
func (s *source) readStandoff(annPath string, emit emitFunc, annotate func(*source, *Record) error) error {
	r, err := s.readPlainRecord()
	if err != nil {
		return err
	}
	if s.requested == documents {
		return emit(r)
	}
	if annPath == "" {
		return errors.New("this text has no annotation file")
	}
	ann, err := s.open(annPath)
	if err != nil {
		return err
	}
	defer ann.close()
	err = annotate(ann, r)
	if err = cmp.Or(err, ann.err); err != nil {
		return ann.addLocation(err)
	}
	return emit(r)
}
