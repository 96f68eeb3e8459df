package sql

import (
	"iter"
	"regexp"
	"strings"
)

type tokenKind int

const (
	identifierToken tokenKind = iota // a keyword, or a bare or quoted identifier
	commentToken
	semicolonToken
	opaqueToken // a string, or an unterminated comment
)

// token is a half-open byte range of a script.
type token struct {
	kind        tokenKind
	start, stop int
}

// tokenPattern matches a whole token, or the opening of a block comment or a dollar-quoted string.
// An unterminated string or quoted identifier runs to the end.
var tokenPattern = regexp.MustCompile(`--[^\n\r]*|/\*|[eE]'(?:[^'\\]|\\(?s:.)|'')*'?|'[^']*'?|"[^"]*"?` +
	`|\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$|;|[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*`)

// scanTokens yields the tokens of script in order, except numbers and operators.
func scanTokens(script string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for offset := 0; ; {
			bounds := tokenPattern.FindStringIndex(script[offset:])
			if bounds == nil {
				return
			}
			next := token{opaqueToken, offset + bounds[0], offset + bounds[1]}
			switch match := script[next.start:next.stop]; {
			case match == ";":
				next.kind = semicolonToken
			case match[0] == '-':
				next.kind = commentToken
			case match == "/*":
				if next.stop = findCommentEnd(script, next.stop); next.stop < 0 {
					next.stop = len(script)
				} else {
					next.kind = commentToken
				}
			case match[0] == '$':
				_, after, _ := strings.Cut(script[next.stop:], match)
				next.stop = len(script) - len(after)
			case match[0] == '"' || !strings.Contains(match, "'"):
				next.kind = identifierToken
			}
			if offset = next.stop; !yield(next) {
				return
			}
		}
	}
}

// findCommentEnd returns the offset after the block comment whose body starts at offset, or -1. Comments nest.
func findCommentEnd(script string, offset int) int {
	for depth := 1; offset+2 <= len(script); {
		switch script[offset : offset+2] {
		case "/*":
			depth, offset = depth+1, offset+2
		case "*/":
			if depth, offset = depth-1, offset+2; depth == 0 {
				return offset
			}
		default:
			offset++
		}
	}
	return -1
}
