package lexical

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// A Lexicon holds the distinct phrases that name an ontology's findings, and scores lexical similarity. It is read-only, and safe for
// concurrent use.
type Lexicon struct {
	Phrases []Phrase

	stemmer       *stemmer
	stopWords     map[string]bool
	spellChecker  spellChecker
	words         map[string]*lexeme
	lemmas        map[string]*lexeme
	byKey         map[uint64]int32
	byLemmaSet    map[uint64][]int32
	byTerm        map[*ontology.Term][]int32
	termsByLexeme func() map[*lexeme][]*ontology.Term
}

// A Phrase groups the names and synonyms that have the same PhraseWords.
type Phrase struct {
	LemmaSet
	Words []string
	// Key is the hash of Words that identifies the phrase in stored vectors.
	Key    uint64
	Labels []Label
}

// A Label is a term's name or synonym.
type Label struct {
	Term   *ontology.Term
	Text   string
	source source
}

// Weight is highest for a user-defined synonym, then for a name, an exact synonym and any other synonym.
func (l Label) Weight() float32 { return sourceWeights[l.source] }

// IsAbbreviation reports whether l is one short word in capitals.
func (l Label) IsAbbreviation() bool { return isAbbreviation(l.Text) }

// IsLocal reports whether l is a user-defined synonym.
func (l Label) IsLocal() bool { return l.source == fromLocalSynonym }

// PhraseWords returns the keys of words, without insignificant punctuation.
func PhraseWords(words []text.Word) []string {
	keys := make([]string, 0, len(words))
	for i := range words {
		if w := &words[i]; !w.IsPunctuation() || len(w.Key) == 1 && strings.Contains("+/<>%", w.Key) {
			keys = append(keys, w.Key)
		}
	}
	return keys
}

func phraseKey(words []string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(words, " ")))
	return hash.Sum64()
}

// NewLexicon indexes the findings of o. It uses only the Spellings, Plurals and StopWords of rules.
func NewLexicon(o *ontology.Ontology, rules *WordRules) (*Lexicon, error) {
	stemmer, err := newStemmer(rules)
	if err != nil {
		return nil, err
	}
	expected := 5 * len(o.Terms) / 2
	l := &Lexicon{
		Phrases: make([]Phrase, 0, expected), stemmer: stemmer, stopWords: text.Set(rules.StopWords), spellChecker: spellChecker{},
		words: map[string]*lexeme{}, lemmas: map[string]*lexeme{},
		byKey: make(map[uint64]int32, expected), byLemmaSet: make(map[uint64][]int32, expected), byTerm: make(map[*ontology.Term][]int32, len(o.Terms)),
	}
	for _, t := range o.Findings() {
		l.add(Label{t, t.Name, fromName})
		for _, s := range t.Synonyms {
			l.add(Label{t, s.Text, synonymSource(s)})
		}
	}
	for _, lemma := range l.lemmas {
		lemma.idf = l.computeIDF(lemma.frequency)
	}
	l.termsByLexeme = sync.OnceValue(l.indexTermsByLexeme)
	return l, nil
}

func (l *Lexicon) indexTermsByLexeme() map[*lexeme][]*ontology.Term {
	terms := make(map[*lexeme][]*ontology.Term, len(l.lemmas))
	for t, phrases := range l.byTerm {
		for _, phraseIndex := range phrases {
			for _, word := range l.Phrases[phraseIndex].Words {
				if known := terms[l.words[word]]; len(known) == 0 || known[len(known)-1] != t {
					terms[l.words[word]] = append(known, t)
				}
			}
		}
	}
	delete(terms, nil) // stop words and unknown words have no lexeme
	return terms
}

// TermsWithWord returns, unordered, the terms with a phrase that contains the lemma of word.
func (l *Lexicon) TermsWithWord(word string) []*ontology.Term {
	return l.termsByLexeme()[l.lemmas[l.stemmer.lemma(word)]]
}

func (l *Lexicon) computeIDF(frequency int) float32 {
	return float32(math.Log(float64(len(l.Phrases)+3) / float64(frequency+2)))
}

func (l *Lexicon) add(label Label) {
	words := PhraseWords(text.Parse(label.Text).Words)
	if len(words) == 0 {
		return
	}
	key := phraseKey(words)
	phraseIndex, known := l.byKey[key]
	if !known {
		phraseIndex = int32(len(l.Phrases))
		lemmas := l.buildLemmaSet(words, l.intern)
		l.Phrases = append(l.Phrases, Phrase{LemmaSet: lemmas, Words: words, Key: key})
		l.byKey[key], l.byLemmaSet[lemmas.hash] = phraseIndex, append(l.byLemmaSet[lemmas.hash], phraseIndex)
	}
	l.Phrases[phraseIndex].Labels = append(l.Phrases[phraseIndex].Labels, label)
	if !slices.Contains(l.byTerm[label.Term], phraseIndex) {
		l.byTerm[label.Term] = append(l.byTerm[label.Term], phraseIndex)
	}
}

func (l *Lexicon) intern(word string) *lexeme {
	if l.words[word] == nil {
		lemma := l.stemmer.lemma(word)
		if l.lemmas[lemma] == nil {
			l.lemmas[lemma] = newLexeme(word, lemma)
			l.spellChecker.add(lemma)
		}
		l.words[word] = l.lemmas[lemma]
	}
	l.words[word].frequency++
	return l.words[word]
}

// Find returns the phrase that consists of exactly words, or nil.
func (l *Lexicon) Find(words []string) *Phrase {
	if phraseIndex, ok := l.byKey[phraseKey(words)]; ok && slices.Equal(l.Phrases[phraseIndex].Words, words) {
		return &l.Phrases[phraseIndex]
	}
	return nil
}

// PhrasesOf returns the indexes of a term's phrases, its name first.
func (l *Lexicon) PhrasesOf(t *ontology.Term) []int32 { return l.byTerm[t] }

// FindByLemmas returns the indexes of the phrases whose LemmaSet equals s.
func (l *Lexicon) FindByLemmas(s LemmaSet) []int32 { return l.byLemmaSet[s.hash] }

// Correct returns the ontology's spelling of a variant or a typo, or else word. typo is set if it corrected a typo.
func (l *Lexicon) Correct(word string) (corrected string, typo bool) {
	if l.words[word] != nil || l.stopWords[word] {
		return word, false
	}
	lemma := l.stemmer.lemma(word)
	if known := l.lemmas[lemma]; known != nil {
		return known.word, false
	}
	var best *lexeme
	singular := l.stemmer.singular(word)
	for _, correction := range l.spellChecker.findCorrections(lemma) {
		// A spelling rule combined with an edit reaches other real words: hemophilia, hemofilia, hemobilia.
		known := l.lemmas[correction]
		if (singular == lemma || isOneEditApart(singular, l.stemmer.singular(known.word))) && (best == nil || known.frequency > best.frequency) {
			best = known
		}
	}
	if best == nil {
		return word, false
	}
	return best.word, true
}
