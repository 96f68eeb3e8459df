package assertion

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// birthAge is the onset of a congenital finding.
const birthAge = "P0D"

var (
	numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
	ageOpeners  = text.Set("at since from on aged age around when")
	// agePattern matches the keys of an age, joined by spaces. Its groups are the preposition, a marker of age, the number, its unit
	// and another marker of age.
	agePattern = regexp.MustCompile(`^(at|since|from|on|around|when)? ?(?:(birth|delivery)\b|(?:about |around |approximately )?` +
		`((?:the |an )?age (?:of )?|aged |(?:he|she) was |day (?:of life )?)?(?:about |around |approximately )?` +
		`(\d{1,3}(?: \. \d+)?|` + strings.Join(numberWords, `\b|`) + `\b)(?: -)? ?` +
		`(?:(years?|yrs?|y|months?|mos?|weeks?|wks?|days?|hours?)\b)?( of age| of life|(?: -)? old)?)`)
	// After a number, these make it a time since an event, and not an age.
	relativeTimeWords = text.Set("after later post postoperatively postpartum following follow ago before prior gestation gestational of into ' intervals")
)

// maxAgeWords is the maximum length of an age: "at about the age of 2.5 years".
const maxAgeWords = 12

// parseAge returns the ISO 8601 duration that words start with and its length in words, or 0.
func parseAge(words []text.Word) (duration string, length int) {
	keys := make([]string, min(len(words), maxAgeWords))
	for i := range keys {
		keys[i] = words[i].Key
	}
	match := agePattern.FindStringSubmatch(strings.Join(keys, " "))
	if match == nil {
		return "", 0
	}
	length = len(strings.Fields(match[0]))
	preposition, birth, prefix, number, unit, suffix := match[1], match[2], match[3], match[4], match[5], match[6]
	if birth != "" {
		return birthAge, length
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(number, " ", ""), 64)
	if err != nil {
		value = float64(slices.Index(numberWords, number))
	}
	var next text.Word
	if length < len(words) {
		next = words[length]
	}
	if strings.HasPrefix(prefix, "day") {
		if unit, prefix = "days", strings.TrimSpace(prefix[len("day"):]); prefix == "" && suffix == "" {
			return "", 0
		}
	}
	const minGestationalWeeks = 20
	isExplicit := prefix != "" || suffix != ""
	endsPhrase := next.Key == "" || next.Key == "and" || strings.Contains(".,;)", next.Key) && (length+1 >= len(words) || words[length+1].Gap != text.Joined)
	switch {
	case strings.Join(keys[:length], " ") != strings.TrimSpace(match[0]), // the match ends inside a word
		unit == "" && !endsPhrase && !strings.Contains(prefix, "age"),
		!isExplicit && (preposition != "at" && preposition != "from" && preposition != "around" || relativeTimeWords[next.Key] || next.Key == "-" || next.Key == "to"),
		!isExplicit && unit != "" && (unit[0] == 'w' && value >= minGestationalWeeks || unit[0] == 'h'):
		return "", 0
	}
	return formatDuration(value, unit), length
}

// formatDuration formats a number of units, which are years if unit is empty. A fraction becomes the next smaller unit.
func formatDuration(value float64, unit string) string {
	whole, fraction := math.Modf(value)
	designator, smaller, ratio := "Y", "M", 12.0
	switch (unit + "y")[0] {
	case 'm':
		designator, smaller, ratio = "M", "D", 30
	case 'w':
		if fraction != 0 {
			return fmt.Sprintf("P%.0fD", 7*value)
		}
		designator = "W"
	case 'd':
		return fmt.Sprintf("P%.0fD", whole)
	case 'h':
		return fmt.Sprintf("P%dD", int(value)/24)
	}
	if fraction == 0 {
		return fmt.Sprintf("P%.0f%s", whole, designator)
	}
	return fmt.Sprintf("P%.0f%s%.0f%s", whole, designator, fraction*ratio, smaller)
}

// markOnsets sets the onset of the findings that an age in s dates.
func (d *docState) markOnsets(s statement) {
	type age struct {
		start, stop int
		duration    string
	}
	var ages []age
	for i := 0; i < len(s); i++ {
		if s[i].key == "born" && s.at(i+1).key == "with" {
			s.findObject(i + 1).setOnset(birthAge)
		}
		if !ageOpeners[s[i].key] {
			continue
		}
		if duration, length := parseAge(d.doc.Words[s[i].words.Start:s[len(s)-1].words.Stop]); length > 0 {
			a := age{i, i, duration}
			for ; a.stop < len(s) && s[a.stop].words.Start < s[i].words.Start+length; a.stop++ {
				s[a.stop].inAge = true
			}
			ages, i = append(ages, a), a.stop-1
		}
	}
	for _, a := range ages {
		// "Since" and "at birth" date the onset with any verb.
		datesOnset := s[a.start].key == "since" || s[a.start].key == "from" || a.duration == birthAge
		clause := a.start
		for clause > 0 && !s[clause-1].inAge && !s[clause-1].is(contrast) && s[clause-1].key != ";" {
			clause--
		}
		predicate := s.skip(a.start-1, -1, filler)
		switch before := s[clause:a.start]; {
		case !before.hasFinding():
			stop := a.stop
			for stop < len(s) && !s[stop].inAge && !s[stop].is(contrast|resolution) && !s[stop:stop+1].hasKey(";", "which", "then", "later", "subsequently", "followed") {
				stop++
			}
			continuesOnset := clause > 0 && s[:clause].has(onsetVerb) && !before.has(verb) && !s[a.stop:stop].has(verb)
			firstVerb := a.stop + slices.IndexFunc(s[a.stop:stop], func(u unit) bool { return u.is(verb | onsetVerb) })
			begins := s.at(predicate).is(onsetVerb) || firstVerb >= a.stop && s[firstVerb:min(firstVerb+3, stop)].has(onsetVerb)
			if (datesOnset || continuesOnset || begins) && !before.has(resolution) && (datesOnset || !s[clause:stop].hasKey("examination", "exam", "history")) {
				s[a.stop:stop].setOnset(a.duration)
			}
		case s.at(predicate).is(resolution|illness) || !datesOnset && before.has(illness|resolution) && (!before.has(onsetVerb) || before.hasKey("diagnosed")):
		case datesOnset, s.at(predicate).is(onsetVerb), s.at(predicate).inFinding && !before.hasKey("examination", "exam", "showed", "revealed"),
			before.has(onsetVerb) && !s.at(predicate).is(verb|carrier):
			s.findSubject(a.start).setOnset(a.duration)
		}
	}
}

func (s statement) setOnset(duration string) {
	for i := range s {
		s[i].onset = duration
	}
}
