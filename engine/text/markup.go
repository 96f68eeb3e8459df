package text

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Only known tags are markup, so that "<LOD and >5" and "<NAME>" stay text.
var (
	inlineTags = Set(`a b i u em strong sub sup inf span font small sc mark italic bold underline xref
		math mrow mi mo mn msub msup msubsup mtext`)
	blockTags = Set(`p br div li ul ol h1 h2 h3 h4 h5 h6 tr td th table title sec`)

	tagPattern       = regexp.MustCompile(`^<(/?)(?:mml:|jats:)?([A-Za-z][A-Za-z0-9]*)(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>`)
	referencePattern = regexp.MustCompile(`^&(?:[A-Za-z]{2,8}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});`)
)

const maxTagBytes = 512

type tag struct {
	name    string
	size    int
	closing bool
}

// leadingTag reads the known tag that s starts with, if there is one.
func leadingTag(s string) (tag, bool) {
	if s == "" || s[0] != '<' {
		return tag{}, false
	}
	match := tagPattern.FindStringSubmatch(s[:min(len(s), maxTagBytes)])
	if match == nil {
		return tag{}, false
	}
	name := strings.ToLower(match[2])
	return tag{name, len(match[0]), match[1] != ""}, inlineTags[name] || blockTags[name]
}

// leadingRune decodes the first character of s, which may be a reference such as "&lt;".
func leadingRune(s string) (rune, int) {
	if s[0] == '&' {
		reference := referencePattern.FindString(s[:min(len(s), 12)])
		if decoded := html.UnescapeString(reference); utf8.RuneCountInString(decoded) == 1 {
			r, _ := utf8.DecodeRuneInString(decoded)
			return r, len(reference)
		}
	}
	return utf8.DecodeRuneInString(s)
}

// balanceTags extends span over the adjacent tags whose matching tags are inside it.
func balanceTags(s string, span Span) Span {
	var unclosed, unopened []string
	for at := span.Start; ; at++ {
		next := strings.IndexByte(s[at:span.Stop], '<')
		if next < 0 {
			break
		}
		at += next
		switch t, ok := leadingTag(s[at:span.Stop]); {
		case !ok || !inlineTags[t.name]:
		case !t.closing:
			unclosed = append(unclosed, t.name)
		case len(unclosed) > 0:
			unclosed = unclosed[:len(unclosed)-1]
		default:
			unopened = append(unopened, t.name)
		}
	}
	for _, name := range unopened {
		if opening := "<" + name + ">"; strings.HasSuffix(s[:span.Start], opening) {
			span.Start -= len(opening)
		}
	}
	for _, u := range slices.Backward(unclosed) {
		if closing := "</" + u + ">"; strings.HasPrefix(s[span.Stop:], closing) {
			span.Stop += len(closing)
		}
	}
	return span
}
