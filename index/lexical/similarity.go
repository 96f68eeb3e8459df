package lexical

import "math/bits"

// trigramSet is a bit set of hashed character trigrams.
type trigramSet [8]uint64

func (t *trigramSet) dice(other *trigramSet) float32 {
	shared, total := 0, 0
	for i := range t {
		shared += bits.OnesCount64(t[i] & other[i])
		total += bits.OnesCount64(t[i]) + bits.OnesCount64(other[i])
	}
	return 2 * float32(shared) / float32(max(total, 1))
}

// A lexeme represents all plural forms and spellings of a word.
type lexeme struct {
	word      string // its first spelling in the ontology
	key       uint64
	trigrams  trigramSet
	frequency int
	idf       float32
}

func newLexeme(word, lemma string) *lexeme {
	x := &lexeme{word: word, key: phraseKey([]string{lemma})}
	var trigram uint32
	for _, letter := range []byte(lemma + " ") {
		trigram = trigram<<8&0xffff00 | uint32(letter)
		bit := trigram * 0x9e3779b1 >> 23
		x.trigrams[bit/64] |= 1 << (bit % 64)
	}
	return x
}

// A LemmaSet is a phrase's lexemes, without stop words, for similarity scoring.
type LemmaSet struct {
	lexemes  []*lexeme
	trigrams trigramSet
	hash     uint64 // independent of the lexemes' order
}

// Lemmatize builds the LemmaSet of words, which PhraseWords returned.
func (l *Lexicon) Lemmatize(words []string) LemmaSet {
	return l.buildLemmaSet(words, func(word string) *lexeme {
		if known := l.words[word]; known != nil {
			return known
		}
		lemma := l.stemmer.lemma(word)
		if known := l.lemmas[lemma]; known != nil {
			return known
		}
		unknown := newLexeme(word, lemma)
		unknown.idf = l.computeIDF(0)
		return unknown
	})
}

func (l *Lexicon) buildLemmaSet(words []string, lookup func(string) *lexeme) LemmaSet {
	s := LemmaSet{lexemes: make([]*lexeme, 0, len(words))}
	for _, word := range words {
		if l.stopWords[word] && len(words) > 1 {
			continue
		}
		x := lookup(word)
		s.lexemes, s.hash = append(s.lexemes, x), s.hash+(x.key^x.key>>29)*0xbf58476d1ce4e5b9
		for i := range s.trigrams {
			s.trigrams[i] |= x.trigrams[i]
		}
	}
	return s
}

// Equal reports whether two phrases differ only in word order, number, spelling and stop words.
func (s *LemmaSet) Equal(other *LemmaSet) bool { return s.hash == other.hash }

// TrigramSimilarity returns the Dice coefficient of the two phrases' trigrams.
func (s *LemmaSet) TrigramSimilarity(other *LemmaSet) float32 {
	return s.trigrams.dice(&other.trigrams)
}

// Coverage returns the IDF-weighted fraction of s that occurs in others, in [0, 1]. A similar word counts in part.
func (s *LemmaSet) Coverage(others ...*LemmaSet) float32 {
	const baseline = 0.3 // the similarity of unrelated words
	var found, total float32
	for _, x := range s.lexemes {
		best := float32(baseline)
		for _, other := range others {
			for _, y := range other.lexemes {
				best = max(best, x.trigrams.dice(&y.trigrams))
			}
		}
		found, total = found+x.idf*(best-baseline)/(1-baseline), total+x.idf
	}
	return found / max(total, 1e-6)
}
