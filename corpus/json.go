package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// jsonStream decodes a JSON file incrementally.
type jsonStream struct{ *json.Decoder }

// readJSON calls value for each top-level value of the file. Its errors never quote the file's content.
func (s *source) readJSON(value func(jsonStream) error) error {
	d := jsonStream{json.NewDecoder(transform.NewReader(limitedSource{s}, encoding.UTF8Validator))}
	d.UseNumber()
	var err error
	for err == nil && d.More() {
		err = value(d)
	}
	if err == nil {
		if _, err = d.Token(); errors.Is(err, io.EOF) {
			return nil
		}
	}
	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errEncoding
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errTruncated
	case errors.As(err, &mistyped):
		err = fmt.Errorf("the field %q has the wrong type", mistyped.Field)
	case err == nil, errors.As(err, &syntax):
		err = errors.New("the JSON is not valid")
	}
	return fmt.Errorf("near byte %d: %w", d.InputOffset(), err)
}

// forEachMember calls member for each key of the next object, or with "" for each item of the next array.
// member must consume the value.
func (d jsonStream) forEachMember(member func(key string) error) error {
	open, err := d.Token()
	if err != nil || open == nil {
		return err
	}
	if open != json.Delim('{') && open != json.Delim('[') {
		return errors.New("an object or a list is expected")
	}
	for d.More() {
		var key string
		if open == json.Delim('{') {
			token, err := d.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		if err := member(key); err != nil {
			return err
		}
	}
	_, err = d.Token()
	return err
}

// scalar is any JSON value as text; null is empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	if !bytes.Equal(data, []byte("null")) {
		*s = scalar(data)
	}
	return nil
}

// position is an offset or a length, as a number or a string.
type position int

func (p *position) UnmarshalJSON(data []byte) error {
	n, err := parseNonNegativeInt(string(bytes.Trim(data, `"`)))
	*p = position(n)
	return err
}

func newRow(object map[string]scalar) row {
	r := make(row, len(object))
	for key, value := range object {
		r[delimited.ColumnKey(key)] = string(value)
	}
	return r
}

// forEachObject streams the objects that have the key marker: at the top level, in a list, or under a key in containers.
func forEachObject[T any](d jsonStream, containers []string, marker string, use func(*T) error) error {
	fields := map[string]json.RawMessage{}
	err := d.forEachMember(func(key string) error {
		if key == "" || slices.Contains(containers, key) {
			return forEachObject(d, containers, marker, use)
		}
		var value json.RawMessage
		err := d.Decode(&value)
		fields[key] = value
		return err
	})
	if err != nil || fields[marker] == nil {
		return err
	}
	var object T
	data, err := json.Marshal(fields)
	if err := cmp.Or(err, json.Unmarshal(data, &object)); err != nil {
		return err
	}
	return use(&object)
}
