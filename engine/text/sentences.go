package text

import "unicode"

// MaxSentenceWords is the length at which a sentence is split regardless of punctuation.
const MaxSentenceWords = 200

// A line of at least wrappedLineChars that continues in lower case is treated as hard-wrapped.
const wrappedLineChars = 50

var (
	// A full stop after these never ends a sentence.
	nonFinalAbbreviations = Set(`vs cf subsp ssp var bv pv sv approx ca fig figs eq ref refs dr mr mrs prof st viz incl`)
	// A full stop after these ends a sentence only before a capital.
	ambiguousAbbreviations = Set(`sp spp str gen nov al etc resp inc ltd co min max hr hrs wk wks mo yr yrs wt ms jr
		lb lact bif staph strep`)
	// A single letter after these is a name, not an initial.
	letteredNouns = Set(`vitamin hepatitis group type class grade stage factor protein complex chromosome
		influenza hemophilia haemophilia cytochrome immunoglobulin °`)
	sentenceOpeners = Set(`the a an this these those it its we our he she they his her their there in on at of for
		to with no not however moreover furthermore thus here after both all patient patients results denies`)
	// A line that ends in one of these continues on the next.
	continuationWords = Set(`, / ( - & and or nor but of the an with without in on to for from by at as is are was were has
		have had that which his her any denies denied`)
	closingPunctuation = Set(`) ] " ' . ! ?`)
)

func splitSentences(words []Word) []Range {
	var sentences []Range
	start, lineChars := 0, 0
	for i := range words {
		if i > start && (i-start == MaxSentenceWords || endsLine(words, i, lineChars) || followsStop(words[start:], i-start)) {
			sentences = append(sentences, Range{start, i})
			start = i
		}
		if words[i].Gap >= Line {
			lineChars = 0
		}
		lineChars += len(words[i].Key) + int(min(words[i].Gap, Space))
	}
	if start < len(words) {
		sentences = append(sentences, Range{start, len(words)})
	}
	return sentences
}

// endsLine reports whether a newline before words[i] ends a sentence.
func endsLine(words []Word, i, lineChars int) bool {
	next := &words[i]
	if next.Gap != Line {
		return next.Gap == Paragraph
	}
	startsItem := next.IsPunctuation() && next.Form != "(" || i+1 < len(words) && words[i+1].Form == ":"
	if startsItem {
		return true
	}
	wrapped := lineChars >= wrappedLineChars && unicode.IsLower(next.first())
	return !wrapped && !continuationWords[words[i-1].Key]
}

// followsStop reports whether words[i] comes after the closing punctuation of a sentence.
func followsStop(words []Word, i int) bool {
	next := &words[i]
	stop := i - 1
	for stop > 0 && words[stop].Gap == Joined && words[stop].Form != "." && closingPunctuation[words[stop].Form] && closingPunctuation[words[stop-1].Form] {
		stop--
	}
	switch words[stop].Form {
	case "!", "?":
		// A question mark attached to the next word marks uncertainty: "?seizure".
		return next.Gap != Joined && words[stop].Gap == Joined && next.IsCapitalized()
	case ".":
	default:
		return false
	}
	if stop == 0 {
		return false
	}
	last := &words[stop-1]
	switch {
	case nonFinalAbbreviations[last.Key]:
		return false
	case next.Gap == Joined:
		// A missing space: "was seen.The mice".
		return len(last.Key) > 2 && next.IsCapitalized() && len(next.Form) > 1 && unicode.IsLower(rune(next.Form[1]))
	case ambiguousAbbreviations[last.Key]:
		return next.IsCapitalized() && (len(next.Form) == 1 || !unicode.IsUpper(rune(next.Form[1])) && !unicode.IsDigit(rune(next.Form[1])))
	case last.Key == "no" && unicode.IsDigit(next.first()) && next.Gap == Space && (stop < 2 || words[stop-2].Form != ":"):
		return false
	case len(last.Key) == 1 && unicode.IsLetter(last.first()):
		return endsAfterLetter(words[:stop], next)
	}
	return true
}

// endsAfterLetter reports whether a full stop after one letter ends a sentence: in "vitamin D. Mice", but not "H. Pylori" or "e.g.
// PD".
func endsAfterLetter(before []Word, next *Word) bool {
	letter := &before[len(before)-1]
	if !next.IsCapitalized() || len(before) == 1 {
		return false
	}
	previous := &before[len(before)-2]
	if previous.Form == "." && letter.Gap == Joined {
		return sentenceOpeners[next.Key]
	}
	return !letter.IsCapitalized() || letteredNouns[previous.Key] || sentenceOpeners[next.Key]
}
