package measurement

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// A phrase is the keys of consecutive words, with a space for each gap.
type phrase struct {
	text string
	// stops holds the offset after each word, from the word at index first.
	stops []int
	first int
}

// maxPhraseWords bounds a value with its unit, flag and reference range.
const maxPhraseWords = 48

func (s *scanner) joinWords(start, stop int) phrase {
	var b strings.Builder
	p := phrase{first: start}
	for i := start; i < min(stop, start+maxPhraseWords); i++ {
		if i > start && s.words[i].Gap != text.Joined {
			b.WriteByte(' ')
		}
		b.WriteString(s.words[i].Key)
		p.stops = append(p.stops, b.Len())
	}
	p.text = b.String()
	return p
}

// locate returns the words that overlap the non-empty range of bytes [start, stop).
func (p phrase) locate(start, stop int) text.Range {
	return text.Range{Start: p.first + sort.SearchInts(p.stops, start+1), Stop: p.first + sort.SearchInts(p.stops, stop) + 1}
}

const (
	number     = `(\d{1,3}(?:[, ]\d{3})+\b(?:\.\d+)?|\d+(?:[.·]\d+|,\d{1,2}\b)?|\.\d+)`
	comparator = `(<=?|>=?|≤|≥|(?:less|lower|smaller|more|greater|higher) than|below|under|above|over|up to)`
	// unit matches any unit of measurement, and a power of ten before it.
	unit = `((?: ?[x×*] ?10 ?\^? ?\(?\d{1,2}\)?)? ?(?:(?:°|º|o|degrees? ?)(?:celsius|centigrade|fahrenheit|c|f)?\b|°|[cf]\b|%|mm ?hg\b|bpm\b|(?:beats|breaths)(?: per | ?/ ?)min(?:ute)?\b|` +
		`[a-zμ]{0,7} ?(?:/ ?|per )(?:cubic millimet(?:er|re)|[a-zμ]{1,10}[23]?)(?: ?/ ?(?:1\.73 ?m2|[a-z]{1,3}\b))?|(?:seconds?|secs?|s|fl|kpa|mm|mg|g|mcg|μg|meq|mmol|units?|u|iu|ml|cm|kg)\b))?`
)

var (
	valuePattern = regexp.MustCompile(`^` + comparator + `? ?` + number + `(?: ?/ ?(\d{2,3})\b)?` + unit)
	flagPattern  = regexp.MustCompile(`^[ ,|]*(?:[(\[] ?(hh?|ll?|high|low|elevated|raised|↑|↓) ?[)\]]|(hh?|ll?|high|low)(?:$|[,;.|)]| [(\[|\d])|(↑|↓))`)
	rangePattern = regexp.MustCompile(`^(?: ?([(\[|])|[,;] )? ?((?:(?:normal|reference|ref|range|ranges|interval|values?|limits?|upper|of|is|nr|nv|rr|rv|n|nl|uln|for age|adult|laboratory)\b[ .:=,)(\]]*)*)` +
		`(?:` + number + ` ?(?:%|[a-zμ]+/[a-zμ]+)? ?(?:-|—|~|to) ?` + number + `|` + comparator + `? ?` + number + `)( ?(?:days|weeks|months|years|hours|th|st|nd|rd|sds?)\b)?`)
	standardScorePattern = regexp.MustCompile(`(?:(?:z[ -]?scores?|\bz|\bsds?)(?: of| was| is|[ :=,])* ?([-+]?) ?(\d+(?:\.\d+)?)\b)|` +
		`(?:` + comparator + ` ?)?(?:([-+]) ?)?(\d+(?:\.\d+)?) ?(?:sds?|s\.d|standard deviations?)\b( below| above)?`)
	centilePattern = regexp.MustCompile(`(?:` + comparator + ` ?(?:the )?)?(?:(\d+(?:\.\d+)?|first|second|third) ?(?:st|nd|rd|th)?[ -]?(?:(?:per)?centiles?\b|%ile\b|%tile\b)|\bp ?(\d+(?:\.\d+)?)\b)`)
	agePattern     = regexp.MustCompile(`^(\d+)[ -]*(?:years?|yrs?|y/?o)\b`)
)

// parseNumber reads a comma before three digits as a thousands separator, and any other as a decimal mark.
func parseNumber(s string) float64 {
	if _, fraction, found := strings.Cut(s, ","); found && (len(fraction) < 3 || s[0] == '0') {
		s = strings.Replace(s, ",", ".", 1)
	}
	value, _ := strconv.ParseFloat(numberCleaner.Replace(s), 64)
	return value
}

var (
	numberCleaner = strings.NewReplacer(",", "", " ", "", "·", ".")
	unitCleaner   = strings.NewReplacer(" ", "", "^", "", "(", "", ")", "", "×", "", "*", "", "x", "", "μ", "u", "mc", "u", "per", "/", "cells", "", "iu", "u", "units", "u",
		"cubicmillimeter", "mm3", "cumm", "mm3", "liter", "l", "litre", "l", "minute", "min", "beats", "", "breaths", "", "bpm", "/min", "degrees", "", "degree", "", "°", "", "º", "",
		"celsius", "c", "centigrade", "c", "fahrenheit", "f", "hour", "h", "hr", "h")
)

// normalizeUnit returns the spelling of a unit that measurements.yaml uses, such as 109/l for "× 10^9/L".
func normalizeUnit(s string) string { return unitCleaner.Replace(s) }

// parseComparator returns low for "<" and its synonyms, high for ">", and unknown for "".
func parseComparator(s string) direction {
	switch {
	case s == "":
		return unknown
	case slices.ContainsFunc([]string{"<", "≤", "less", "lower", "smaller", "below", "under", "up to"}, func(prefix string) bool { return strings.HasPrefix(s, prefix) }):
		return low
	}
	return high
}

// maxUnitBytes is the maximum length of the unit between a range and its closing parenthesis.
const maxUnitBytes = 12

// readValue reads the number at word start. A flag decides its direction, or else a stated range, or else the table's limits.
func (s *scanner) readValue(m *mention, start, stop int, unitBefore string) result {
	if !slices.ContainsFunc(s.words[min(start, stop):min(start+3, stop)], func(w text.Word) bool { return isDigit(w.Key[0]) }) {
		return result{}
	}
	p := s.joinWords(start, stop)
	match := valuePattern.FindStringSubmatch(p.text)
	if match == nil {
		return result{}
	}
	rest := p.text[len(match[0]):]
	r := result{words: p.locate(0, len(match[0])), hasValue: true}
	value, bound := parseNumber(match[2]), parseComparator(match[1])
	if flag := flagPattern.FindStringSubmatch(rest); flag != nil {
		if r.direction = high; slices.Contains([]string{"l", "ll", "low", "↓"}, flag[1]+flag[2]+flag[3]) {
			r.direction = low
		}
		return r
	}
	if stated, end := parseRange(rest); end > 0 && match[3] == "" {
		r.words = p.locate(0, len(match[0])+end)
		// Values that are far below the range may be in another unit.
		if r.direction = stated.compare(value); r.direction == unknown || value > 0 && stated.Low > 500*value {
			r.direction = normal
		}
		if unitLength := strings.IndexByte(rest[end:], ')'); unitLength >= 0 && unitLength <= maxUnitBytes && strings.Contains(match[0]+rest[:end], "(") {
			r.words = p.locate(0, len(match[0])+end+unitLength+1)
		}
	} else if m.rule != nil {
		unitName := normalizeUnit(match[4] + unitBefore)
		if unitName == "" && !endsValue(rest) {
			return r
		}
		r.direction = s.compareWithTable(m.rule, value, unitName, match[3])
	}
	if bound != unknown && bound != r.direction {
		r.direction = unknown // "below 150" does not say that a value is high
	}
	return r
}

// endsValue reports whether rest can follow a number that has no unit.
func endsValue(rest string) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	return word == "" || strings.ContainsAny(word[:1], ",;.)(|") || slices.Contains([]string{"and", "with", "on", "at", "but"}, word)
}

// parseRange returns the reference range that rest starts with and its end offset, or 0.
func parseRange(rest string) (stated limits, end int) {
	match := rangePattern.FindStringSubmatch(rest)
	if match == nil || match[7] != "" || match[1] == "" && match[2] == "" {
		return limits{}, 0
	}
	switch bound := parseComparator(match[5]); {
	case match[3] != "":
		if stated = (limits{parseNumber(match[3]), parseNumber(match[4])}); stated.Low >= stated.High {
			return limits{}, 0
		}
	case bound == high:
		stated.Low = parseNumber(match[6])
	case bound == low || strings.Contains(match[2], "upper") || strings.Contains(match[2], "uln"):
		stated.High = parseNumber(match[6])
	default:
		return limits{}, 0
	}
	return stated, len(match[0])
}

// A value without a unit is read only within this factor of the limits.
const maxUnitlessRatio = 3

// compareWithTable compares a value with the limits for the patient's age. diastolic is empty except for a blood pressure.
func (s *scanner) compareWithTable(rule *analyteRule, value float64, unitName, diastolic string) direction {
	factor := rule.Units[unitName]
	if factor == 0 || (diastolic != "") != (rule.Diastolic != limits{}) {
		return unknown
	}
	if _, isTemperature := rule.Units["f"]; isTemperature {
		const minFahrenheit, minCelsius, maxCelsius = 80, 25, 45
		if unitName == "f" || unitName == "" && value > minFahrenheit {
			value = (value - 32) / 1.8
		}
		if value < minCelsius || value > maxCelsius {
			return unknown
		}
	}
	value *= factor
	if unitName == "" && (value*maxUnitlessRatio < rule.AnyAge.Low || rule.AnyAge.High != 0 && value > maxUnitlessRatio*rule.AnyAge.High) {
		return unknown
	}
	side := rule.AnyAge.compare(value)
	if side == unknown && rule.Adult != (limits{}) && s.isAdult() {
		if side = rule.Adult.compare(value); side == unknown && diastolic != "" {
			side = rule.Diastolic.compare(parseNumber(diastolic))
		}
	}
	return side
}

// The limits of normal growth, as HPO defines them.
const (
	maxStandardScore       = 2
	minCentile, maxCentile = 3, 97
)

// readGrowth reads the first SD score or centile after the name, in its clause.
func (s *scanner) readGrowth(m *mention, stop int) result {
	if !s.endsNounPhrase(m) && s.key(m.name.Stop) != "-" && !slices.Contains([]string{"z", "sds", "sd", "below", "above", "less", "under", "over", "percentile", "centile"}, s.key(m.name.Stop)) ||
		s.key(m.name.Stop) == "of" && !isDigit((s.key(m.name.Stop+1) + " ")[0]) {
		return result{}
	}
	if before := s.key(m.name.Start - 1); s.key(m.name.Start) == "length" && before != "" && !s.words[m.name.Start-1].IsPunctuation() && s.class(m.name.Start-1) == 0 {
		return result{} // "penile length"
	}
	p := s.joinWords(m.name.Stop, stop)
	// The clause ends where another quantity may be named.
	for i, depth := m.name.Stop, 0; i < p.first+len(p.stops); i++ {
		switch key := s.key(i); {
		case key == "(":
			depth++
		case key == ")":
			depth--
		case depth <= 0 && i > m.name.Stop && (key == "and" || key == "with" || key == ";" || key == "," && i+1 < stop && s.words[i+1].Gap != text.Joined && s.class(i+1) == 0 && len(s.key(i+1)) > 2 && !isDigit(s.key(i + 1)[0])):
			p = s.joinWords(m.name.Stop, i)
		}
	}
	score, centile := standardScorePattern.FindStringSubmatchIndex(p.text), centilePattern.FindStringSubmatchIndex(p.text)
	group := func(match []int, i int) string { return p.text[max(match[2*i], 0):max(match[2*i+1], 0)] }
	r := result{direction: normal, hasValue: true}
	switch {
	case score != nil:
		r.words = p.locate(score[0], score[1])
		sign, value := group(score, 1)+group(score, 4)+group(score, 6), parseNumber(group(score, 2)+group(score, 5))
		isBeyond := value > maxStandardScore || value == maxStandardScore && group(score, 3) != ""
		bound, isNegative := parseComparator(group(score, 3)), strings.HasPrefix(sign, "-") || sign == " below"
		switch {
		case !isBeyond:
		case isNegative && (bound != high || sign == " below"):
			r.direction = low
		// Without a sign, "SD 3.1" is the dispersion of a mean.
		case !isNegative && (sign != "" || bound == high || strings.HasPrefix(group(score, 0), "z")) && bound != low:
			r.direction = high
		}
	case centile != nil:
		r.words = p.locate(centile[0], centile[1])
		digits := group(centile, 2) + group(centile, 3)
		value, bound := parseNumber(digits), parseComparator(group(centile, 1))
		if ordinal := slices.Index([]string{"first", "second", "third"}, digits); ordinal >= 0 {
			value = float64(ordinal + 1)
		}
		switch {
		case value < minCentile && bound != high || value == minCentile && bound == low:
			r.direction = low
		case value > maxCentile && bound != low || value == maxCentile && bound == high:
			r.direction = high
		}
	default:
		return result{hasValue: strings.ContainsAny(p.text, "0123456789")}
	}
	r.shared = !slices.ContainsFunc(s.words[m.name.Stop:r.words.Start], func(w text.Word) bool { return isDigit(w.Key[0]) }) &&
		slices.ContainsFunc(s.words[m.name.Stop:r.words.Start], func(w text.Word) bool { return w.Key == "were" || w.Key == "are" || w.Key == "both" || w.Key == "all" })
	return r
}

// ageGroup is the patient's age, as far as it selects limits.
type ageGroup uint8

const (
	notRead ageGroup = iota
	childOrUnknown
	adult
)

const minAdultYears = 18

var (
	adultNouns = text.Set("man woman gentleman lady 20s 30s 40s 50s 60s 70s 80s 90s")
	childNouns = text.Set("boy girl child infant baby newborn neonate toddler")
)

// isAdult reports whether the first age or description of a person in the document is an adult's.
func (s *scanner) isAdult() bool {
	if s.age != notRead {
		return s.age == adult
	}
	s.age = childOrUnknown
	all := scanner{words: s.doc.Words}
	for i, word := range s.doc.Words {
		if adultNouns[word.Key] && all.key(i-2) != "to" && all.key(i-1) != "pregnant" {
			s.age = adult
		}
		if adultNouns[word.Key] || childNouns[word.Key] || word.Key == "born" || word.Key == "old" && (strings.HasPrefix(all.key(i-1), "month") || strings.HasPrefix(all.key(i-2), "month")) {
			break
		}
		if !isDigit(word.Key[0]) {
			continue
		}
		p := all.joinWords(i, min(i+6, len(all.words)))
		if match := agePattern.FindStringSubmatch(p.text); match != nil {
			rest := strings.TrimLeft(p.text[len(match[0]):], " -")
			if strings.HasPrefix(rest, "old") || strings.HasPrefix(rest, "of age") || strings.HasSuffix(match[0], "o") || strings.HasPrefix(all.key(i-1), "age") {
				if parseNumber(match[1]) >= minAdultYears && (all.key(i-1) != "." || word.Gap != text.Joined) && !strings.Contains(rest, "mother") && !strings.Contains(rest, "father") {
					s.age = adult
				}
				break
			}
		}
	}
	return s.age == adult
}
