package linking

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// The features of a candidate. A bundle's settings key their weights by FeatureNames.
const (
	bestCosine          = iota // between the mention and the term's nearest surface form
	nameCosine                 // with the term's name
	meanCosine                 // averaged over its surface forms
	exampleGain                // by how much the term's nearest example exceeds bestCosine
	exampleVotes               // the similarity-weighted count of its nearby examples
	exampleCount               // its frequency in the training examples
	trigramSimilarity          // the maximum over its surface forms
	sameWords                  // a surface form has the same lemmas as the mention
	exactSurfaceForm           // a surface form has the same words, in order
	surfaceFormCoverage        // the fraction of a surface form that the mention or its heading contains
	coverageByNearest          // the fraction of the mention that the nearest surface form contains
	coverageByAny              // the fraction that any surface form contains
	surfaceFormCount
	termBreadth
	parentOfNearest // the term is a parent of the nearest candidate
	childOfNearest
	headedGain // the three example features, or zero without a heading
	headedVotes
	headedCount
	// These are equal for all candidates of a mention, so they only shift probability to or from "no term".
	bias
	nearestCosine
	phenotypeLogit
	hasHeading
	hasTypo
	wordCount
	// These are zero in the first stage.
	rerankerLogit
	rerankerGap // the difference from the highest rerankerLogit
	featureCount
)

// FeatureNames holds the serialized name of each feature, in order.
var FeatureNames = [featureCount]string{
	"best_cosine", "name_cosine", "mean_cosine", "example_gain", "example_votes", "example_count",
	"trigram_likeness", "same_words", "very_wording", "wording_within", "within_nearest", "within_any", "wording_count", "term_breadth",
	"above_nearest", "below_nearest", "headed_gain", "headed_votes", "headed_count",
	"bias", "nearest_cosine", "phenotype_logit", "has_heading", "has_typo", "word_count", "reranker_logit", "reranker_gap",
}

type featureVector [featureCount]float32

func (f *featureVector) maxCosine() float32 { return f[bestCosine] + f[exampleGain] }

// A linearRanker holds a weight per feature. A feature that the bundle omits has the weight zero.
type linearRanker featureVector

func (r *linearRanker) UnmarshalJSON(data []byte) error {
	var weights map[string]float32
	if err := json.Unmarshal(data, &weights); err != nil {
		return err
	}
	for name, weight := range weights {
		featureIndex := slices.Index(FeatureNames[:], name)
		if featureIndex < 0 {
			return fmt.Errorf("this Lamella has no feature %q", name)
		}
		r[featureIndex] = weight
	}
	return nil
}

// assignProbabilities applies a softmax to the logits of candidates, with an additional "no term" class of logit zero.
func (r *linearRanker) assignProbabilities(candidates []candidate) {
	var logits [MaxLinks]float32
	var maxLogit float32
	for i := range candidates {
		for j, x := range &candidates[i].features {
			logits[i] += r[j] * x
		}
		maxLogit = max(maxLogit, logits[i])
	}
	total := float32(math.Exp(float64(-maxLogit)))
	for i := range candidates {
		candidates[i].probability = float32(math.Exp(float64(logits[i] - maxLogit)))
		total += candidates[i].probability
	}
	for i := range candidates {
		candidates[i].probability /= total
	}
}
