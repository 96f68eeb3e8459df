package udf

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2"
)

// errorPrefix starts the messages that Lamella writes, in Go or with error() in sql/. They
// quote no document, so Redact passes them on whole.
const errorPrefix = "lamella: "

// driverPrefix is what the driver puts before a scalar function's error.
const driverPrefix = "database/sql/driver: API error: "

// A Redactor removes values from DuckDB's errors, unless it is Disabled.
type Redactor struct{ Disabled bool }

// EnableErrorPositions is the statement that makes DuckDB report where an error is, for FindErrorOffset.
const EnableErrorPositions = "SET errors_as_json = true"

// errorMessage is a message of DuckDB's, in parts. Only body can hold a value.
type errorMessage struct {
	class  string // such as "Binder Error"
	body   string
	offset int // in bytes into the SQL; -1 if unknown
}

var (
	classPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:[A-Za-z]+ ){1,3}Error): `) })
	// echoPattern matches the line of SQL that DuckDB appends to a message that is not JSON.
	echoPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n+LINE \d+: [^\n]*\n *\^+\s*$`) })
)

// parseMessage reads a message in DuckDB's plain or JSON form.
func parseMessage(text string) errorMessage {
	message := errorMessage{class: "Error", body: text, offset: -1}
	if match := classPattern().FindStringSubmatch(text); match != nil {
		message.class, message.body = match[1], text[len(match[0]):]
	}
	var fields struct {
		Type     string `json:"exception_type"`
		Message  string `json:"exception_message"`
		Position string `json:"position"`
	}
	if json.Unmarshal([]byte(message.body), &fields) != nil || fields.Type == "" {
		message.body = echoPattern().ReplaceAllString(message.body, "")
		return message
	}
	if message.body = fields.Message; message.class == "Error" {
		message.class = fields.Type + " Error"
	}
	if offset, err := strconv.Atoi(fields.Position); err == nil {
		message.offset = offset
	}
	return message
}

func (m errorMessage) String() string { return m.class + ": " + m.body }

// cutOwnMessage returns the message after its prefix, if Lamella wrote it.
func (m errorMessage) cutOwnMessage() (own string, isOwn bool) {
	own, isOwn = strings.CutPrefix(strings.TrimPrefix(m.body, driverPrefix), errorPrefix)
	return own, isOwn && (m.class == "Invalid Input Error" || m.class == "Binder Error")
}

// redact returns the error's class and the parts of its body that errorTemplates allows. query is "" if unknown.
func (r Redactor) redact(m errorMessage, query string) error {
	if own, isOwn := m.cutOwnMessage(); isOwn {
		return errors.New(own)
	}
	if r.Disabled {
		return errors.New(m.String())
	}
	if parsed, ok := ParseTableError(errors.New(m.String())); ok {
		return parsed
	}
	body, isKnown := renderKnownMessage(m, query)
	if !isKnown {
		body = "the details are hidden, since they may hold a document's text; LAMELLA_UNREDACTED_ERRORS=1 shows them"
	}
	return errors.New(m.class + ": " + body)
}

// queryError is an error with the SQL that caused it.
type queryError struct {
	error
	query string
}

func (e queryError) Unwrap() error { return e.error }

// AttachSQL records the query that caused err, for Redact and FindErrorOffset. It returns nil for nil.
func AttachSQL(err error, query string) error {
	if err == nil {
		return nil
	}
	return queryError{err, query}
}

// Redact returns a DuckDB error with only the parts that are known to hold no value, since any
// value may be a patient's note. It returns other errors unchanged.
func (r Redactor) Redact(err error) error {
	failure, ok := errors.AsType[*duckdb.Error](err)
	if !ok {
		return err
	}
	attached, _ := errors.AsType[queryError](err)
	return r.redact(parseMessage(failure.Msg), attached.query)
}

// RedactHostMessage is Redact for a message of the extension's host, whose SQL is unknown.
func (r Redactor) RedactHostMessage(text string) string {
	message := parseMessage(text)
	if own, isOwn := message.cutOwnMessage(); isOwn {
		return message.class + ": " + errorPrefix + own
	}
	if message.offset < 0 {
		return r.redact(message, "").Error()
	}
	return appendPosition(r.redact(message, "").Error(), fmt.Sprintf("byte %d of the SQL", message.offset+1))
}

// RedactAt is Redact with a position, such as "line 1, column 8", in the first line of the message.
func (r Redactor) RedactAt(err error, position string) error {
	return errors.New(appendPosition(r.Redact(err).Error(), position))
}

func appendPosition(message, position string) string {
	firstLine, _, _ := strings.Cut(message, "\n")
	return firstLine + " (" + position + ")" + message[len(firstLine):]
}

// FindErrorOffset returns the byte offset in statement of a DuckDB error. The SQL that was
// attached to err may wrap statement. It needs EnableErrorPositions.
func FindErrorOffset(err error, statement string) (offset int, found bool) {
	failure, isDuckDB := errors.AsType[*duckdb.Error](err)
	attached, _ := errors.AsType[queryError](err)
	start := strings.Index(attached.query, statement)
	if !isDuckDB || start < 0 {
		return 0, false
	}
	offset = parseMessage(failure.Msg).offset - start
	return offset, offset >= 0 && offset <= len(statement)
}

// IsOwnError reports whether a query failed in one of Lamella's functions.
func IsOwnError(err error) bool {
	failure, ok := errors.AsType[*duckdb.Error](err)
	if ok {
		_, ok = parseMessage(failure.Msg).cutOwnMessage()
	}
	return ok
}

// IsSyntaxError reports whether DuckDB could not parse a statement.
func IsSyntaxError(err error) bool {
	var failure *duckdb.Error
	return errors.As(err, &failure) && failure.Type == duckdb.ErrorTypeParser
}

// IsDuckDBError reports whether err comes from DuckDB, and so needs Redact.
func IsDuckDBError(err error) bool {
	return errors.As(err, new(*duckdb.Error))
}

// Translate is Redact for a Go caller. The result matches each of sentinels that err matches or that a message
// of Lamella's holds, since DuckDB returns a function's error as text.
func (r Redactor) Translate(err error, sentinels []error) error {
	if !IsDuckDBError(err) {
		return err
	}
	translated := translatedError{error: r.Redact(err)}
	for _, sentinel := range sentinels {
		if errors.Is(err, sentinel) || IsOwnError(err) && strings.Contains(translated.Error(), sentinel.Error()) {
			translated.causes = append(translated.causes, sentinel)
		}
	}
	return &translated
}

type translatedError struct {
	error
	causes []error
}

func (e *translatedError) Unwrap() []error { return e.causes }
