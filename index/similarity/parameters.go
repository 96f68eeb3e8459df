package similarity

// parameters are the constants of the ranking model. TestTuneParameters fits them.
type parameters struct {
	// A ratio is smoothed with PriorCount patients at PriorFrequency. A row without a frequency has DefaultFrequency.
	PriorCount, PriorFrequency, DefaultFrequency float64
	// RelativeWeight scales the frequencies that a disease inherits from another source's entry with the same genes.
	// The scale falls with the cosine of the two gene sets, to the power RelativeExponent, and with the number of such entries.
	RelativeWeight, RelativeExponent float64
	// UnionWeight interpolates an ancestor's frequency from the maximum over its annotated descendants (0) to their noisy-or (1).
	UnionWeight float64
	// BackgroundCount is added to each term's frequencies, summed over diseases.
	BackgroundCount float64

	// The log likelihood ratio of a present term is Bias + FrequencyWeight*ln(frequency) - ln(background frequency)
	// - SizeWeight*ln(1 + the disease's summed frequencies), less the penalties below, and at least 0.
	Bias, FrequencyWeight, SizeWeight float64
	// IndirectPenalty applies if the disease has only descendants of the matched term.
	IndirectPenalty float64
	// A match through an ancestor of the input term costs InexactPenalty, and DistancePenalty per unit of information content lost.
	InexactPenalty, DistancePenalty float64
	// RedundancyWeight reduces the weight of an input term that resembles other input terms.
	RedundancyWeight float64
	// An absent term costs AbsentPenalty * frequency^AbsentExponent.
	AbsentPenalty, AbsentExponent float64
	// ExcludedPenalty is the cost of a present term that the disease excludes.
	ExcludedPenalty float64
}

func tunedParameters() parameters {
	return parameters{
		PriorCount: 1.1, PriorFrequency: 0.4, DefaultFrequency: 0.5, RelativeWeight: 0.6, RelativeExponent: 1.8, UnionWeight: 0.5, BackgroundCount: 3,
		Bias: 1, FrequencyWeight: 0.7, SizeWeight: 0.3, IndirectPenalty: 0.1, InexactPenalty: 0.5, DistancePenalty: 0.1, RedundancyWeight: 0.2,
		AbsentPenalty: 0.7, AbsentExponent: 3, ExcludedPenalty: 1,
	}
}
